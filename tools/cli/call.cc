#include "weft/tools/cli/call.h"

#include <ostream>
#include <sstream>

#include "weft/array/types/message.h"
#include "weft/io/npz.h"
#include "weft/ops/registry/registry.h"
#include "weft/tools/cli/arguments.h"
#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {
namespace {

using registry::Value;

void flatten(const Value& value, std::vector<Value>& results) {
  if (const std::vector<Value>* items = value.if_list()) {
    for (const Value& item : *items) flatten(item, results);
  } else if (const Scalar* number = value.if_number()) {
    const ScopedContext widest({.precision = Precision::numpy});
    results.emplace_back(array(*number));
  } else if (!value.is_none()) {
    results.push_back(value);
  }
}

// `array_str` passes on the control characters of a lone text.
void print_lines(const std::string& text, std::ostream& out) {
  std::istringstream lines(text + '\n');
  for (std::string line; std::getline(lines, line);) out << printable(line) << '\n';
}

void print(const std::vector<Value>& results, std::ostream& out) {
  for (const Value& result : results) {
    if (const Array* array = result.if_array()) {
      // NumPy prints a lone text as it is, control characters and all.
      const bool is_lone_text = array->ndim() == 0 && array->dtype().kind() == 'U';
      (is_lone_text ? out << printable(to_strings(*array)[0]) : out << *array) << '\n';
    }
    if (const DType* dtype = result.if_dtype()) out << *dtype << '\n';
    if (const std::string* text = result.if_string()) print_lines(*text, out);
  }
}

void save_all(const std::vector<Value>& results, const std::string& path) {
  std::vector<Array> arrays;
  for (const Value& result : results) {
    if (result.if_array() == nullptr) {
      throw ValueError(message("cannot save {:.60}; leave out -o to print it", result.describe()));
    }
    arrays.push_back(*result.if_array());
  }
  savez(binary_output(path), arrays);
}

}  // namespace

void run(const Call& call, std::ostream& out) {
  const registry::Function& function = registry::find(call.name);
  const ScopedContext scope({
      .device = Device::named(call.device),
      .precision = call.precision == "numpy" ? Precision::numpy : Precision::single,
  });
  const CallArguments arguments = parse_arguments(call.arguments);
  std::vector<Value> results;
  flatten(function(arguments.positional, arguments.keywords), results);
  if (call.output) {
    save_all(results, *call.output);
  } else {
    print(results, out);
  }
}

}  // namespace weft::detail::cli

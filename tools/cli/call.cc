#include "weft/tools/cli/call.h"

#include <functional>
#include <ostream>
#include <sstream>

#include "weft/array/types/message.h"
#include "weft/graph/explain.h"
#include "weft/graph/profile.h"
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

std::vector<Value> results_of(const registry::Function& function, const CallArguments& arguments) {
  std::vector<Value> results;
  flatten(function(arguments.positional, arguments.keywords), results);
  return results;
}

std::vector<Array> arrays_among(const std::vector<Value>& results) {
  std::vector<Array> arrays;
  for (const Value& result : results) {
    if (const Array* array = result.if_array()) arrays.push_back(*array);
  }
  return arrays;
}

using Replace = std::function<Array(const Array&)>;

Value map_arrays(const Value& value, const Replace& replace) {
  if (const Array* array = value.if_array()) return replace(*array);
  if (value.if_list() == nullptr) return value;
  std::vector<Value> items;
  for (const Value& item : *value.if_list()) items.push_back(map_arrays(item, replace));
  return Value::list(std::move(items), value.names());
}

CallArguments map_arrays(CallArguments arguments, const Replace& replace) {
  for (Value& value : arguments.positional) value = map_arrays(value, replace);
  for (auto& [name, value] : arguments.keywords) value = map_arrays(value, replace);
  return arguments;
}

// The files are the plan's inputs. Work on constants alone would be done while it is traced.
std::string plan_of(const registry::Function& function, const CallArguments& arguments) {
  std::vector<Array> files;
  map_arrays(arguments, [&](const Array& file) { return files.emplace_back(file); });
  if (files.empty()) {
    throw ValueError("--explain needs a .npy file among the arguments; --profile does not");
  }
  const auto call = [&](const std::vector<Array>& inputs) {
    auto next = inputs.begin();
    const auto take_next = [&](const Array&) { return *next++; };
    return arrays_among(results_of(function, map_arrays(arguments, take_next)));
  };
  return explain(call, files);
}

std::vector<Value> profiled_results_of(const registry::Function& function,
                                       const CallArguments& arguments, std::ostream& log) {
  const Profile profile;
  std::vector<Value> results = results_of(function, arguments);
  eval(arrays_among(results));
  log << profile;
  return results;
}

}  // namespace

void run(const Call& call, std::ostream& out, std::ostream& log) {
  const registry::Function& function = registry::find(call.name);
  const ScopedContext scope({
      .device = Device::named(call.device),
      .precision = call.precision == "numpy" ? Precision::numpy : Precision::single,
  });
  const CallArguments arguments = parse_arguments(call.arguments);
  if (call.explain) {
    out << plan_of(function, arguments);
    return;
  }
  const std::vector<Value> results = call.profile ? profiled_results_of(function, arguments, log)
                                                  : results_of(function, arguments);
  if (call.output) {
    save_all(results, *call.output);
  } else {
    print(results, out);
  }
}

}  // namespace weft::detail::cli

// Usage: runner DEVICE
//
// Describes the registry on standard output, then answers each call on standard input until that
// ends. A call is [name, precision, positional, keywords], and its answer [error class, result] or
// [error class, message].

#include <iostream>
#include <sstream>

#include "weft/array/array.h"
#include "weft/ops/registry/registry.h"
#include "weft/tests/conformance/runner/wire.h"

namespace weft::detail::conformance {
namespace {

using registry::Value;

Value describe(const registry::Function& function) {
  std::vector<Value> parameters;
  for (const registry::Parameter& parameter : function.parameters) {
    const bool is_array = (parameter.kinds & (registry::kArray | registry::kArrays)) != 0;
    parameters.push_back(
        Value::list({parameter.name, is_array, parameter.keyword_only, parameter.differentiable,
                     !parameter.default_value, parameter.default_value.value_or(none)}));
  }
  return Value::list({function.name, Value::list(std::move(parameters)), function.is_view,
                      function.shape_depends_on_data});
}

template <class T>
bool is(const std::exception& error) {
  return dynamic_cast<const T*>(&error) != nullptr;
}

std::string class_of(const std::exception& error) {
  return is<ShapeError>(error)    ? "ShapeError"
         : is<DTypeError>(error)  ? "DTypeError"
         : is<IndexError>(error)  ? "IndexError"
         : is<ValueError>(error)  ? "ValueError"
         : is<MemoryError>(error) ? "MemoryError"
                                  : "UnexpectedError";
}

std::string encode(const Value& error_class, const Value& content) {
  std::ostringstream bytes;
  send(Value::list({error_class, content}), bytes);
  return std::move(bytes).str();
}

std::string answer(const std::vector<Value>& call) {
  const bool single = *call[1].if_string() == "single";
  const ScopedContext scope({.precision = single ? Precision::single : Precision::numpy});
  std::vector<registry::Keyword> keywords;
  for (const std::string& name : call[3].names()) keywords.push_back({name, call[3][name]});

  // A case that misspells a name must not pass for one that rightly raises.
  bool bound = false;
  try {
    const registry::Function& function = registry::find(*call[0].if_string());
    const registry::Arguments arguments(function, *call[2].if_list(), keywords);
    bound = true;
    // Encoding computes the result, so an error that pending work defers is caught too.
    return encode(none, function.call(arguments));
  } catch (const std::exception& error) {
    return encode(bound ? class_of(error) : "UnexpectedError", std::string(error.what()));
  }
}

void serve(std::string_view device) {
  set_context({.device = Device::named(device)});
  std::vector<Value> functions;
  for (const auto& [name, function] : registry::functions()) {
    functions.push_back(describe(function));
  }
  send(Value::list(std::move(functions)), std::cout);

  // Reading flushes the answer before it.
  while (std::cin.peek() != std::char_traits<char>::eof()) {
    std::cin.exceptions(std::ios::failbit);
    std::cout << answer(*receive(std::cin).if_list());
  }
}

}  // namespace
}  // namespace weft::detail::conformance

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ios::sync_with_stdio(false);
  weft::detail::conformance::serve(argv[1]);
}

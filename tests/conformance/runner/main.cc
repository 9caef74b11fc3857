// Usage: runner DEVICE
//
// Describes the registry on standard output, then answers each call on standard input until that
// ends. A call is its size and [name, precision, positional, keywords], and its answer [error
// class, result] or [error class, message].
//
// A GPU gets the arrays of a call either way that a user can put them there: in single precision by
// the context, and in NumPy's by `to` alone.

#include <algorithm>
#include <functional>
#include <iostream>
#include <sstream>
#include <stdexcept>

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
        Value::list({parameter.name, is_array, parameter.keyword_only, !parameter.default_value,
                     parameter.default_value.value_or(none)}));
  }
  return Value::list({function.name, Value::list(std::move(parameters))});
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

// Whether `test` holds for any array in the value.
bool any_array(const Value& value, const std::function<bool(const Array&)>& test) {
  if (const Array* array = value.if_array()) return test(*array);
  const auto within = [&](const Value& item) { return any_array(item, test); };
  return value.if_list() != nullptr && std::ranges::any_of(*value.if_list(), within);
}

// `bound` is false while the arguments are being matched to the function's parameters.
Value result_of(const Value& request, bool& bound) {
  const std::vector<Value>& call = *request.if_list();
  const Device device = get_context().device;
  const bool single = *call[1].if_string() == "single";
  const bool has_arrays = any_array(request, [](const Array&) { return true; });
  const ScopedContext scope({.device = single || !has_arrays ? device : Device::cpu(),
                             .precision = single ? Precision::single : Precision::numpy});
  std::vector<registry::Keyword> keywords;
  for (const std::string& name : call[3].names()) keywords.push_back({name, call[3][name]});

  bound = false;
  const registry::Function& function = registry::find(*call[0].if_string());
  const registry::Arguments arguments(function, *call[2].if_list(), keywords);
  bound = true;
  Value result = function.call(arguments);
  if (any_array(result, [&](const Array& array) { return array.device() != device; })) {
    throw std::logic_error("a result has left the device");
  }
  return result;
}

std::string answer(std::istringstream request) {
  // A case that misspells a name must not pass for one that rightly raises.
  bool expected = true;
  try {
    // Encoding computes the result, so an error that pending work defers is caught too.
    return encode(none, result_of(receive(request), expected));
  } catch (const std::exception& error) {
    return encode(expected ? class_of(error) : "UnexpectedError", std::string(error.what()));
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
    int64_t size = 0;
    std::cin.read(reinterpret_cast<char*>(&size), sizeof size);
    std::string request(size, 0);
    std::cin.read(request.data(), size);
    std::cout << answer(std::istringstream(std::move(request)));
  }
}

}  // namespace
}  // namespace weft::detail::conformance

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ios::sync_with_stdio(false);
  weft::detail::conformance::serve(argv[1]);
}

#include "weft/ops/registry/row.h"

#include "weft/array/base/op_scope.h"
#include "weft/array/types/message.h"
#include "weft/ops/registry/registry.h"

namespace weft::detail::registry {
namespace {

std::optional<Value> value_of(std::monostate) { return std::nullopt; }
std::optional<Value> value_of(const char* text) { return Value(std::string(text)); }
std::optional<Value> value_of(std::initializer_list<int> list) {
  return Value::list({list.begin(), list.end()});
}
std::optional<Value> value_of(auto plain) { return Value(plain); }

}  // namespace

Value to_value(const std::vector<Array>& arrays) {
  return Value::list(std::vector<Value>(arrays.begin(), arrays.end()));
}

Value to_value(const Shape& shape) {
  return Value::list(std::vector<Value>(shape.begin(), shape.end()));
}

void add_parameter(Function& function, const Declared& declared, Kinds kinds, bool keyword_only) {
  function.parameters.push_back({
      .name = declared.name,
      .kinds = kinds,
      .default_value = std::visit([](auto given) { return value_of(given); }, declared.fallback),
      .keyword_only = keyword_only,
  });
}

void reject(const Arguments& arguments, size_t parameter, const Mismatch& mismatch) {
  const Function& function = arguments.function();
  const OpScope scope(function.name.c_str());
  throw DTypeError(message("{} {}", function.parameters[parameter].name, mismatch.what()));
}

void add_row(const char* name, void (*callee)(), void (*describe)(Function&, const Declared*),
             const Declared* positional) {
  Function function;
  function.name = name;
  function.callee = callee;
  describe(function, positional);
  add(std::move(function));
}

}  // namespace weft::detail::registry

#include "weft/ops/registry/invoke.h"

#include "weft/array/base/op_scope.h"
#include "weft/array/types/message.h"

namespace weft::detail::registry {

Value to_value(const std::vector<Array>& arrays) {
  return Value::list(std::vector<Value>(arrays.begin(), arrays.end()));
}

void reject(const Arguments& arguments, size_t parameter, const Mismatch& mismatch) {
  const Function& function = arguments.function();
  const OpScope scope(function.name.c_str());
  throw DTypeError(message("{} {}", function.parameters[parameter].name, mismatch.what()));
}

size_t positional_count(const Arguments& arguments) {
  const std::vector<Parameter>& parameters = arguments.function().parameters;
  size_t count = parameters.size();
  while (count > 0 && (parameters[count - 1].keyword_only || !arguments.given(count - 1))) --count;
  return count;
}

bool has_options(const Arguments& arguments) {
  const std::vector<Parameter>& parameters = arguments.function().parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].keyword_only && arguments.given(i)) return true;
  }
  return false;
}

}  // namespace weft::detail::registry

#include "weft/array/base/error.h"

#include "weft/array/base/op_scope.h"

namespace weft {
namespace {

std::string with_function_name(const std::string& message) {
  const char* name = detail::OpScope::current();
  return name == nullptr ? message : std::string(name) + ": " + message;
}

}  // namespace

Error::Error(const std::string& message) : std::runtime_error(with_function_name(message)) {}

}  // namespace weft

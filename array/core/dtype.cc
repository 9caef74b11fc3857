#include "weft/array/core/dtype.h"

#include <iterator>
#include <ostream>

#include "weft/array/core/message.h"

namespace weft {

std::ostream& operator<<(std::ostream& stream, DType dtype) { return stream << dtype.name(); }

detail::TypeId detail::parse_type(std::string_view name) {
  if (name == "bool_") return TypeId::kBool;
  for (size_t i = 0; i < std::size(kTypes); ++i) {
    const TypeInfo& type = kTypes[i];
    const bool is_code = name.size() == 2 && name[0] == type.kind && name[1] == '0' + type.itemsize;
    if (name == type.name || is_code) return static_cast<TypeId>(i);
  }
  throw DTypeError(message("data type {:?} not understood", name));
}

}  // namespace weft

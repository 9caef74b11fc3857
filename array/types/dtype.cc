#include "weft/array/types/dtype.h"

#include <ostream>
#include <type_traits>
#include <utility>

#include "weft/array/types/message.h"
#include "weft/array/types/type_table.h"

namespace weft {

static_assert(std::is_trivially_copyable_v<DType> && sizeof(DType) == 8);

namespace {

// NumPy's code for a name, or for a code with a byte order that changes nothing.
std::string as_code(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kPrefixes[] = {{"complex64", "c8"},
                                                                         {"complex128", "c16"},
                                                                         {"datetime64", "M8"},
                                                                         {"timedelta64", "m8"},
                                                                         {"<", ""},
                                                                         {"|", ""}};
  for (const auto& [prefix, code] : kPrefixes) {
    if (name.starts_with(prefix)) return std::string(code).append(name.substr(prefix.size()));
  }
  return std::string(name);
}

const char* how_to_open(DType dtype) {
  const char kind = dtype.kind();
  if (kind == 'S' || kind == 'U') return "read it with to_strings";
  if (kind == 'M' || kind == 'm') return "take its counts with view(int64)";
  return detail::describe(dtype).is_record ? "take a field with field(name)"
                                           : "take its bytes with view(uint8)";
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, DType dtype) { return stream << dtype.name(); }

DType detail::parse_type(std::string_view name) {
  if (name == "bool_") return bool_;
  // As in NumPy, a string without a length has that of zero.
  if (name == "U" || name == "str") name = "U0";
  if (name == "S" || name == "bytes") name = "S0";
  for (uint32_t i = 0; i < kTypeCount; ++i) {
    if (name == kTypes[i].name) return DType(static_cast<TypeId>(i));
  }
  if (const std::optional<Description> type = parse_code(as_code(name)))
    return intern(*type)->dtype;
  throw DTypeError(message("data type {:?} not understood", name));
}

void detail::refuse_opaque(DType dtype) {
  if (is_complex(dtype)) {
    throw DTypeError(message("not supported for {}; take its real, imag or abs", dtype));
  }
  throw DTypeError(message("an array of {} does not compute; {}", dtype, how_to_open(dtype)));
}

std::string detail::to_string(DType dtype) {
  constexpr size_t kLongest = 200;
  const std::string_view name = dtype.name();
  if (name.size() <= kLongest) return std::string(name);
  const size_t last_whole_field = name.rfind("), (", kLongest);
  if (last_whole_field == std::string_view::npos) return "[...]";
  return message("{}), ...]", name.substr(0, last_whole_field));
}

}  // namespace weft

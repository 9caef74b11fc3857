#include "weft/array/types/message.h"

#include <fmt/format.h>

namespace weft::detail {

std::string format_message(fmt::string_view format, fmt::format_args arguments) {
  return fmt::vformat(format, arguments);
}

}  // namespace weft::detail

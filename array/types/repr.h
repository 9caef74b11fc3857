#pragma once

#include <string>
#include <string_view>

// Python's `repr` of strings, in UTF-8. It escapes whatever cannot be printed, and so is safe to
// show on a terminal.
namespace weft::detail {

std::string repr_of_text(std::u32string_view text);
std::string repr_of_bytes(std::string_view bytes);

}  // namespace weft::detail

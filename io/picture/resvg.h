#pragma once

#include <string>
#include <string_view>

namespace weft::detail::picture {

// The PNG file that the program resvg makes of `svg`.
std::string render_png(std::string_view svg);

}  // namespace weft::detail::picture

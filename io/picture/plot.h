#pragma once

#include <cstdint>
#include <string>

#include "weft/io/picture/distribution.h"

namespace weft::detail::picture {

// An SVG picture of `distribution`. Its text is weft's own, and has none of XML's special
// characters.
std::string draw_plot(const Distribution& distribution, int64_t width, int64_t height);

}  // namespace weft::detail::picture

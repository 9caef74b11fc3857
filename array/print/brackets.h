#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "weft/array/types/shape.h"

// NumPy's arrangement of elements in brackets and lines, whatever their dtype.
namespace weft::detail {

// How many entries are shown at each end of an axis whose middle is left out.
inline constexpr int64_t kEdgeItems = 3;

// Whether an array of `shape` is large enough, and its `axis` long enough, to leave that out.
bool is_abridged(const Shape& shape, int axis);

// `words` has the text of each element that is shown, in C order. `shape` is that of the whole
// array, which has at least one axis and one element.
std::string arrange_in_brackets(std::span<const std::string> words, const Shape& shape,
                                int64_t line_width);

}  // namespace weft::detail

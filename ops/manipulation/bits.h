#pragma once

#include <optional>
#include <string_view>

#include "weft/array/array.h"

// Bits as bytes, along an axis or, with none, in flattened order. With the `bitorder` "big" the
// first is the highest bit, and with "little" the lowest.
namespace weft {

// Each eight elements as the bits of a uint8, in which any but zero is set. The last is padded with
// zeros. `a` has bools or integers.
Array packbits(const ArrayLike& a, std::optional<Int> axis = none,
               std::string_view bitorder = "big");

// Each uint8 as eight of 0 or 1. `count` keeps that many along the axis, padded with zeros, or if
// it is negative drops that many.
Array unpackbits(const ArrayLike& a, std::optional<Int> axis = none,
                 std::optional<Int> count = none, std::string_view bitorder = "big");

}  // namespace weft

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "weft/array/array.h"

namespace weft {

// `a` as an array, cast if a dtype is given.
Array asarray(const ArrayLike& a, std::optional<DType> dtype = none);

// `a` as floats of `dtype`. Without a float dtype it gives the default one, or keeps float64.
Array asfarray(const ArrayLike& a, std::optional<DType> dtype = none);

// The same elements in memory of their own, in C order.
Array copy(const ArrayLike& a);

// A vector of `count` elements, or with -1 of as many as there are, made of the bytes of `buffer`
// from `offset` on. The default dtype does not depend on the precision. As with `Array::view`, the
// bytes of a traced array are a TraceError.
Array frombuffer(const ArrayLike& buffer, DType dtype = float64, Int count = -1, Int offset = 0);
Array frombuffer(std::span<const std::byte> buffer, DType dtype = float64, Int count = -1,
                 Int offset = 0);

// The inverse of `to_strings`: a vector of text from UTF-8, or with "S" of byte strings. A dtype
// with a length, such as "U5", cuts the strings to it.
Array from_strings(const std::vector<std::string>& strings, std::optional<DType> dtype = none);

}  // namespace weft

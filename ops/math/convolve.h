#pragma once

#include <string_view>

#include "weft/array/array.h"

// Sliding products of two vectors. `mode` says which overlaps count: "full" for every one, "valid"
// for the complete ones, and "same" for as many central ones as the longer vector has elements.
namespace weft {

// The discrete convolution: element `k` sums `a[i] * v[k - i]`.
Array convolve(const ArrayLike& a, const ArrayLike& v, std::string_view mode = "full");

// The cross-correlation: element `k` sums `a[i + k] * conj(v[i])`.
Array correlate(const ArrayLike& a, const ArrayLike& v, std::string_view mode = "valid");

}  // namespace weft

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "weft/array/types/dtype.h"

// NumPy's text for floats. Values are widened to double, and `dtype` says what they were.
namespace weft::detail {

// One value on its own, with all the digits that it needs: `0.1`, `2.0`, `1e+20`.
std::string format_float(double value, DType dtype);

// Values that are shown together. They share a notation, and their points line up once the texts
// are aligned on the right.
std::vector<std::string> format_floats(std::span<const double> values, DType dtype,
                                       int64_t precision, bool suppress_small);

}  // namespace weft::detail

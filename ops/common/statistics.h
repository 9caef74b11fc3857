#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "weft/array/array.h"

// NumPy's statistics along `axes`, which are distinct and counted from the front. Integers give
// floats.
namespace weft::detail {

// How many elements go into each result.
int64_t count_along(const Array& x, const Dims& axes);

// `total / count` in the dtype of `total`, which need not be able to hold `count`.
Array divide_total(const Array& total, const ArrayLike& count);

Array mean_along(const Array& x, const Dims& axes, bool keepdims = false,
                 std::optional<DType> dtype = none);

// About `center`, or else about the mean.
Array variance_along(const Array& x, const Dims& axes, bool keepdims = false, double ddof = 0,
                     std::optional<DType> dtype = none, const OptionalArray& center = none);

Array median_along(const Array& x, const Dims& axes, bool keepdims = false);

// The axes of `q`, whose values lie in [0, 1], come first in the result.
Array quantile_along(const Array& x, const ArrayLike& q, const Dims& axes, bool keepdims = false,
                     std::string_view method = "linear");

// By the inverted distribution function, with a weight for each element: `weights` broadcast to
// `x`.
Array weighted_quantile_along(const Array& x, const ArrayLike& q, const Array& weights,
                              const Dims& axes, bool keepdims = false);

}  // namespace weft::detail

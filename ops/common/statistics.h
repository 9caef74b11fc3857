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

// The variations of a mean or a spread. Each is computed with headroom, and rounded once.
struct Moment {
  bool keepdims = false;
  bool skips_nan = false;
  std::optional<DType> dtype = none;  // Of the result. Sums are taken in it if it is not a float.
  double ddof = 0;
  OptionalArray center = none;  // What a spread is about, if not the mean.
};

Array mean_along(const Array& x, const Dims& axes, const Moment& moment = {});
Array variance_along(const Array& x, const Dims& axes, const Moment& moment = {});
Array deviation_along(const Array& x, const Dims& axes, const Moment& moment = {});

Array median_along(const Array& x, const Dims& axes, bool keepdims = false);
// The same without the NaNs.
Array median_of_numbers(const Array& x, const Dims& axes, bool keepdims);

// The `q` of a quantile, whose values lie in [0, whole].
struct Levels {
  ArrayLike q;
  int whole = 1;
  bool skips_nan = false;
};

// The axes of the levels come first in the result.
Array quantile_along(const Array& x, const Levels& levels, const Dims& axes, bool keepdims = false,
                     std::string_view method = "linear");

// By the inverted distribution function, with a weight for each element: `weights` broadcast to
// `x`.
Array weighted_quantile_along(const Array& x, const Levels& levels, const Array& weights,
                              const Dims& axes, bool keepdims = false);

}  // namespace weft::detail

// Each pass builds its elementwise work anew. The planner stores a pending array that is used a
// second time, and that would be a copy of the data.

#include "weft/io/statistics.h"

#include <algorithm>
#include <cmath>

#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/array/print/elements.h"
#include "weft/array/print/snapshot.h"

namespace weft::detail {
namespace {

using enum Reduction;

// Between 2^-k and 2^k, no sum of squared deviations overflows, or underflows where it matters.
constexpr int kSafeExponent = 400;

Scalar fold(Reduction reduction, const Array& x) {
  return read_scalars(prim::reduce(reduction, x, normalize_axes(none, x.ndim())))[0];
}

Array is_finite(const Array& x) { return prim::map(ScalarOp::kAbsolute, x) < inf; }

// A power of two, so scaling by it is exact, that brings `magnitude` into the safe range.
double scale_for(double magnitude) {
  const int exponent = std::ilogb(magnitude);
  return std::ldexp(1.0, std::clamp(exponent, -kSafeExponent, kSafeExponent) - exponent);
}

// Squares the deviations from the mean in a second pass: the one-pass formula cancels to nothing
// when the mean dwarfs them. Each element of `x` stands for `repeats` elements.
void add_moments(Statistics& result, const Array& x, int64_t repeats, bool all_finite) {
  const double low = result.min.as<double>();
  const double high = result.max.as<double>();
  result.mean = low;
  if (low == high) return;

  const double scale = scale_for(std::max(-low, high));
  const auto scaled = [&] { return scale == 1 ? prim::cast(x, float64) : x * scale; };
  const auto total = [&](const Array& terms) {
    return fold(kSum, all_finite ? terms : prim::select(is_finite(x), terms, 0)).as<double>() *
           repeats;
  };
  const double mean = std::clamp(total(scaled()) / result.finite_count, low * scale, high * scale);
  const Array deviations = scaled() - mean;
  result.mean = mean / scale;
  result.deviation = std::sqrt(total(deviations * deviations) / (result.finite_count - 1)) / scale;
}

}  // namespace

Statistics statistics_of(const Array& array) {
  const Array x = snapshot_as_stored(array);
  const int64_t repeats = array.size() / x.size();
  Statistics result = {.finite_count = array.size(), .min = fold(kMin, x), .max = fold(kMax, x)};

  // NaN wins both extremes, and so hides any infinity.
  const double low = result.min.as<double>();
  const double high = result.max.as<double>();
  result.has_nan = std::isnan(low);
  result.has_positive_infinity = result.has_nan ? fold(kMax, x == inf).as<bool>() : high == inf;
  result.has_negative_infinity = result.has_nan ? fold(kMax, x == -inf).as<bool>() : low == -inf;

  const bool all_finite = std::isfinite(low) && std::isfinite(high);
  if (!all_finite) {
    result.finite_count = fold(kSum, prim::cast(is_finite(x), int64)).as<int64_t>() * repeats;
    if (result.finite_count == 0) return result;
    if (!std::isfinite(low)) result.min = fold(kMin, prim::select(is_finite(x), x, inf));
    if (!std::isfinite(high)) result.max = fold(kMax, prim::select(is_finite(x), x, -inf));
  }
  add_moments(result, x, repeats, all_finite);
  return result;
}

}  // namespace weft::detail

#include "weft/ops/generation/spacing.h"

#include <algorithm>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/common/require.h"
#include "weft/ops/generation/generated/scopes.h"

namespace weft {

using enum detail::ScalarOp;
namespace prim = detail::prim;

namespace {

DType widest_for(const ArrayLike& a, const ArrayLike& b) {
  const bool is_complex = detail::is_complex(prim::promotion_of(a, b).result());
  return is_complex ? detail::complex_dtype(detail::wide_float()) : detail::wide_float();
}

// The two ends of a sequence in the widest float, and the float dtype that they promote to.
struct Bounds {
  Bounds(const ArrayLike& from, const ArrayLike& to)
      : start(detail::array_beside(to, from, widest_for(from, to))),
        stop(detail::array_beside(start, to, start.dtype())) {
    detail::Promotion promotion;
    dtype = prim::include(prim::include(promotion, from), to).result_for(kDivide);
  }

  int ndim() const { return std::max(start.ndim(), stop.ndim()); }

  Array start;
  Array stop;
  DType dtype = float64;
};

// `num` places along a new first axis, in front of bounds that have `ndim` axes.
class Ruler {
 public:
  Ruler(Int num, bool endpoint, int ndim, Device device)
      : intervals_(endpoint ? num - 1 : num.value), endpoint_(endpoint) {
    if (num < 0) throw ValueError(detail::message("num must not be negative, got {}", num.value));
    Shape column = {num};
    column.resize(1 + ndim, 1);
    index_ = prim::reshape(prim::iota(num, device), column);
  }

  Array step(const Array& start, const Array& stop) const {
    if (intervals_ <= 0) return detail::array_beside(start, nan, start.dtype());
    const Array unit = detail::span_divisor(start, stop);
    return (stop / unit - start / unit) / intervals_ * unit;
  }

  Array interpolate(const Array& start, const Array& stop) const {
    const Array index = prim::cast(index_, start.dtype());
    const Array unit = detail::span_divisor(start, stop);
    const Array origin = start / unit;
    const Array distance = stop / unit - origin;
    if (intervals_ <= 0) return index * distance + start;
    // A step may underflow where the distance does not. As in NumPy, one such step makes every
    // sample divide the index instead, which decides how integers round.
    const Array stride = distance / intervals_;
    const Array vanishes = prim::reduce(detail::Reduction::kSum, stride == 0,
                                        detail::normalize_axes(none, stride.ndim()));
    const Array divisor =
        prim::select(vanishes, detail::array_beside(start, intervals_, start.dtype()), 1);
    const Array offsets = index / divisor * prim::select(vanishes, distance, stride);
    return ending_at(stop, (offsets + origin) * unit);
  }

  // These put the exact bounds in place of what rounding made of them.
  Array starting_at(const Array& start, const Array& samples) const {
    return prim::select(index_ == 0, start, samples);
  }
  Array ending_at(const Array& stop, const Array& samples) const {
    return endpoint_ && intervals_ > 0 ? prim::select(index_ == intervals_, stop, samples)
                                       : samples;
  }

 private:
  int64_t intervals_;
  bool endpoint_;
  Array index_;
};

Array deliver(const Array& samples, DType dtype, Int axis) {
  return prim::move_axis(prim::cast(samples, dtype), 0,
                         detail::normalize_axis(axis, samples.ndim()));
}

}  // namespace

template <>
SamplesAndStep linspace_with_step(const ArrayLike& start, const ArrayLike& stop, Int num,
                                  std::optional<DType> dtype, const SpacingOptions& options) {
  const auto scope = scope_of::linspace_with_step(start, stop, num, dtype, options);
  const Bounds bounds(start, stop);
  const Ruler ruler(num, options.endpoint, bounds.ndim(), bounds.start.device());
  Array samples = ruler.interpolate(bounds.start, bounds.stop);
  if (dtype && detail::is_integer(*dtype)) {
    samples = prim::map(kFloor, samples);
    // Past 2^24, float32 has skipped some integers.
    if (samples.dtype() == float32) samples = detail::widen_exactly(prim::cast(samples, int64));
  }
  // Single precision does not narrow the step between samples that were asked for in float64.
  const bool wide = dtype == float64 && bounds.dtype == detail::default_float();
  // Integers are subtracted before a device without float64 rounds them.
  const Array step = detail::is_inexact(prim::promotion_of(start, stop).result())
                         ? ruler.step(bounds.start, bounds.stop)
                         : ruler.step(detail::array_beside(bounds.start, 0, bounds.start.dtype()),
                                      prim::wide_difference(stop, start));
  return {deliver(samples, dtype.value_or(bounds.dtype), options.axis),
          prim::cast(step, wide ? float64 : bounds.dtype)};
}

template <>
Array linspace(const ArrayLike& start, const ArrayLike& stop, Int num, std::optional<DType> dtype,
               const SpacingOptions& options) {
  const auto scope = scope_of::linspace(start, stop, num, dtype, options);
  return linspace_with_step(start, stop, num, dtype, options).samples;
}

template <>
Array logspace(const ArrayLike& start, const ArrayLike& stop, Int num, std::optional<DType> dtype,
               const LogspaceOptions& options) {
  const auto scope = scope_of::logspace(start, stop, num, dtype, options);
  const Bounds bounds(start, stop);
  const Array base = detail::array_beside(bounds.start, options.base, bounds.start.dtype());
  const Ruler ruler(num, options.endpoint, std::max(bounds.ndim(), base.ndim()), base.device());
  detail::Promotion promotion = prim::promotion_of(start, stop, options.base);
  if (bounds.dtype == detail::default_float()) promotion.at_least_default_float();
  promotion.at_least_float();
  // Beside several bases, NumPy's bounds are not weak.
  if (base.ndim() > 0) prim::include_as_array(prim::include_as_array(promotion, start), stop);
  return deliver(prim::map(kPower, base, ruler.interpolate(bounds.start, bounds.stop)),
                 dtype.value_or(promotion.result()), options.axis);
}

template <>
Array geomspace(const ArrayLike& start, const ArrayLike& stop, Int num, std::optional<DType> dtype,
                const SpacingOptions& options) {
  const auto scope = scope_of::geomspace(start, stop, num, dtype, options);
  const Bounds bounds(start, stop);
  const Ruler ruler(num, options.endpoint, bounds.ndim(), bounds.start.device());
  const Array sign =
      detail::require((bounds.start != 0) & (bounds.stop != 0),
                      "a geometric sequence cannot include zero", prim::map(kSign, bounds.start));
  const Array first = bounds.start / sign;
  const Array last = bounds.stop / sign;
  const Array powers =
      prim::map(kPower, 10, ruler.interpolate(prim::map(kLog10, first), prim::map(kLog10, last)));
  return deliver(ruler.starting_at(first, ruler.ending_at(last, powers)) * sign,
                 dtype.value_or(detail::promote(bounds.dtype, detail::default_float())),
                 options.axis);
}

}  // namespace weft

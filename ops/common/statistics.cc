#include "weft/ops/common/statistics.h"

#include <algorithm>
#include <utility>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/common/root.h"

namespace weft::detail {
namespace {

using enum ScalarOp;

Array total_along(const Array& terms, const Dims& axes) {
  return prim::reduce(Reduction::kSum, terms, axes, /*keepdims=*/true);
}

Array finish(const Array& kept, const Dims& axes, bool keepdims) {
  return keepdims ? kept : prim::drop_axes(kept, axes);
}

// The elements of `x` that count, and means over them, which keep the axes.
class Sample {
 public:
  Sample(Array x, Dims axes, bool skips_nan) : x_(std::move(x)), axes_(std::move(axes)) {
    if (!skips_nan) return;
    // Narrow lanes count twice as fast.
    const DType counter = std::in_range<uint32_t>(x_.size()) ? uint32 : int64;
    numbers_ = widen(total_along(prim::cast(x_ == x_, counter), axes_));
  }

  Array mean(const Array& terms) const { return divide(total_along(counted(terms), axes_), 0); }

  Array mean_square(const Array& terms, double ddof) const {
    const Array kept = counted(terms);
    return divide(total_along(prim::squared_magnitude(kept), axes_), ddof);
  }

 private:
  Array counted(const Array& terms) const {
    return numbers_ ? prim::select(x_ == x_, terms, 0) : terms;
  }

  Array divide(const Array& total, double ddof) const {
    if (numbers_) {
      return prim::on_parts(total, [&](const Array& part) {
        return prim::select(*numbers_ > ddof, part / (*numbers_ - ddof), nan);
      });
    }
    return total / std::max(static_cast<double>(count_along(x_, axes_)) - ddof, 0.0);
  }

  Array x_;
  Dims axes_;
  std::optional<Array> numbers_;  // How many are not NaN, if those are skipped.
};

// NumPy's mean with an integer or bool `dtype`, in which the terms are truncated and summed.
Array truncated_mean(const Array& terms, const Dims& axes, DType dtype, double ddof = 0) {
  const double freedom = std::max(static_cast<double>(count_along(terms, axes)) - ddof, 0.0);
  const Array total = total_along(prim::widen_checked(prim::cast(terms, dtype)), axes);
  return prim::narrow_checked(widen_exactly(total) / freedom, dtype);
}

Array truncated_variance(const Array& x, const Dims& axes, const Moment& moment) {
  const Array deviation =
      moment.center.has_value() ? x - moment.center : x - truncated_mean(x, axes, *moment.dtype);
  return truncated_mean(deviation * deviation, axes, *moment.dtype, moment.ddof);
}

bool truncates(const Moment& moment) { return moment.dtype && !is_inexact(*moment.dtype); }

enum class Spread : uint8_t { kVariance, kDeviation };

Array spread_along(Spread kind, const Array& x, const Dims& axes, const Moment& moment) {
  Promotion promotion = prim::promotion_of(x);
  if (!is_inexact(x.dtype())) promotion.at_least_default_float();
  if (moment.center.has_value() && !moment.skips_nan) prim::include(promotion, moment.center);
  const DType natural = promotion.result();

  const auto measure = [&](const Sample& sample, const Scaled& scaled, const Array& deviations) {
    const Array variance = sample.mean_square(deviations, moment.ddof);
    const Array result = scaled.unscale(kind == Spread::kDeviation ? root_of_powers(variance, 2)
                                                                   : scaled.unscale(variance));
    return finish(prim::cast(result, moment.dtype.value_or(real_dtype(natural))), axes,
                  moment.keepdims);
  };
  if (moment.center.has_value()) {
    // A number is weak beside floats.
    const bool is_weak = prim::is_number(moment.center) && is_inexact(x.dtype());
    const Array differences = prim::wide_difference(
        x, is_weak ? array_beside(x, moment.center, natural) : ArrayLike(moment.center));
    if (differences.shape() != x.shape()) {
      throw ShapeError(message("mean does not broadcast to shape {}", x.shape()));
    }
    const Scaled deviations(differences, axes);
    return measure(Sample(x, axes, moment.skips_nan), deviations, deviations.values());
  }
  const Sample sample(x, axes, moment.skips_nan);
  const Scaled scaled(x, axes);
  return measure(sample, scaled, scaled.centered([&](const Array& v) { return sample.mean(v); }));
}

}  // namespace

int64_t count_along(const Array& x, const Dims& axes) {
  int64_t count = 1;
  for (const int64_t axis : axes) count *= x.shape()[axis];
  return count;
}

Array mean_along(const Array& x, const Dims& axes, const Moment& moment) {
  if (truncates(moment)) {
    return finish(truncated_mean(x, axes, *moment.dtype), axes, moment.keepdims);
  }
  const Scaled scaled(x, axes);
  const Array mean = scaled.unscale(Sample(x, axes, moment.skips_nan).mean(scaled.values()));
  const DType dtype = moment.dtype.value_or(prim::float_for(x));
  return finish(prim::cast(mean, dtype), axes, moment.keepdims);
}

Array variance_along(const Array& x, const Dims& axes, const Moment& moment) {
  if (truncates(moment)) return finish(truncated_variance(x, axes, moment), axes, moment.keepdims);
  return spread_along(Spread::kVariance, x, axes, moment);
}

Array deviation_along(const Array& x, const Dims& axes, const Moment& moment) {
  if (!truncates(moment)) return spread_along(Spread::kDeviation, x, axes, moment);
  // As in NumPy, an integer variance has a root of its own dtype only if it is a single number.
  const Array variance = variance_along(x, axes, moment);
  if (variance.ndim() > 0) {
    throw DTypeError(message("cannot give a result of dtype {}", variance.dtype()));
  }
  return prim::cast(prim::map(kSqrt, variance), variance.dtype());
}

}  // namespace weft::detail

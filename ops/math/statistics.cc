#include "weft/ops/math/statistics.h"

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/fold.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/common/require.h"
#include "weft/ops/common/statistics.h"
#include "weft/ops/math/generated/scopes.h"
#include "weft/ops/math/weights.h"

namespace weft {

namespace {

using namespace detail;

Moment moment_for(const MeanOptions& options) {
  return {.keepdims = options.keepdims, .dtype = options.dtype};
}

Moment moment_for(const VarianceOptions& options) {
  return {.keepdims = options.keepdims,
          .dtype = options.dtype,
          .ddof = options.ddof.value,
          .center = options.mean};
}

using Statistic = Array (*)(const Array& x, const Dims& axes, const Moment& moment);

// Floats that have no dtype yet follow the known mean.
prim::CommonType type_of(const ArrayLike& a, const Moment& moment) {
  Promotion promotion = prim::promotion_of(a);
  if (moment.center.has_value()) prim::include_as_array(promotion, moment.center);
  return prim::CommonType(promotion);
}

Array of_all(Statistic statistic, const ArrayLike& a, const Axes& axis, const Moment& moment) {
  return type_of(a, moment).apply(a, moment.dtype, [&](const Array& x) {
    return statistic(x, normalize_axes(axis, x.ndim()), moment);
  });
}

Array of_numbers(Statistic statistic, const ArrayLike& a, const Axes& axis, Moment moment) {
  const DType dtype = prim::dtype_of(a);
  if (!is_inexact(dtype)) return of_all(statistic, a, axis, moment);
  if (moment.dtype && !is_inexact(*moment.dtype)) {
    throw DTypeError(message("dtype must be a float for {} input, not {}", dtype, *moment.dtype));
  }
  moment.skips_nan = true;
  return type_of(a, moment).apply(a, moment.dtype, [&](const Array& x) {
    return statistic(x, fold_axes(axis, x.ndim()), moment);
  });
}

}  // namespace

static void add_attribute(CallRecord& call, const char* name, const Real& number) {
  add_attribute(call, name, ArrayLike(number.value));
}

Array mean(const ArrayLike& a, const Axes& axis, const MeanOptions& options) {
  const auto scope = scope_of::mean(a, axis, options);
  return of_all(mean_along, a, axis, moment_for(options));
}

Array var(const ArrayLike& a, const Axes& axis, const VarianceOptions& options) {
  const auto scope = scope_of::var(a, axis, options);
  return of_all(variance_along, a, axis, moment_for(options));
}

Array std(const ArrayLike& a, const Axes& axis, const VarianceOptions& options) {
  const auto scope = scope_of::std(a, axis, options);
  return of_all(deviation_along, a, axis, moment_for(options));
}

Array nanmean(const ArrayLike& a, const Axes& axis, const MeanOptions& options) {
  const auto scope = scope_of::nanmean(a, axis, options);
  return of_numbers(mean_along, a, axis, moment_for(options));
}

Array nanvar(const ArrayLike& a, const Axes& axis, const VarianceOptions& options) {
  const auto scope = scope_of::nanvar(a, axis, options);
  return of_numbers(variance_along, a, axis, moment_for(options));
}

Array nanstd(const ArrayLike& a, const Axes& axis, const VarianceOptions& options) {
  const auto scope = scope_of::nanstd(a, axis, options);
  return of_numbers(deviation_along, a, axis, moment_for(options));
}

Array average(const ArrayLike& a, const Axes& axis, const AverageOptions& options) {
  const auto scope = scope_of::average(a, axis, options);
  if (!options.weights.has_value()) return mean(a, axis, {.keepdims = options.keepdims});
  return average_with_weights(a, axis, options).average;
}

WeightedAverage average_with_weights(const ArrayLike& a, const Axes& axis,
                                     const AverageOptions& options) {
  const auto scope = scope_of::average_with_weights(a, axis, options);
  Promotion promotion = prim::promotion_of_arrays({a});
  if (!is_inexact(promotion.result())) promotion.at_least_default_float();
  if (options.weights.has_value()) prim::include_as_array(promotion, options.weights);
  const prim::CommonType type(promotion);
  const Array x = type.typed(a);
  const Dims axes = normalize_axes(axis, x.ndim());
  if (!options.weights.has_value()) {
    const Array result =
        mean_along(x, axes, {.keepdims = options.keepdims, .dtype = type.result()});
    const Array count = prim::constant(count_along(x, axes), result.dtype(), x.device());
    return {result, prim::broadcast(count, result.shape())};
  }
  const Array weights = align_weights(type.typed(options.weights), x, axis);
  const auto total_of = [&](const Array& terms) {
    return prim::reduce(Reduction::kSum, terms, axes, /*keepdims=*/true);
  };
  const auto finish = [&](const Array& kept) {
    return type.round(options.keepdims ? kept : prim::drop_axes(kept, axes));
  };
  const Scaled terms(x, axes);
  const Scaled masses(weights, axes);
  const Array total = total_of(masses.values());
  const Array quotient = total_of(terms.values() * masses.values()) /
                         require(total != 0, "the weights sum to zero", total);
  const Array result = finish(terms.unscale(quotient));
  return {result, prim::broadcast(finish(masses.unscale(total)), result.shape())};
}

}  // namespace weft

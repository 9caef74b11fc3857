#include "weft/ops/math/statistics.h"

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/require.h"
#include "weft/ops/common/root.h"
#include "weft/ops/common/statistics.h"
#include "weft/ops/math/reduce.h"
#include "weft/ops/math/weights.h"

namespace weft {

namespace {

using namespace detail;

// As in NumPy, an integer variance has a root of its own dtype only if it is a single number.
Array root_of(const Array& variance) {
  const DType dtype = variance.dtype();
  if (!is_float(dtype) && variance.ndim() > 0) {
    throw DTypeError(message("cannot give a result of dtype {}", dtype));
  }
  return prim::cast(root_of_powers(variance, 2), dtype);
}

// The sum of `terms` where `x` is not NaN, over how many such places there are less `ddof`.
Array mean_at_numbers(const Array& x, const Array& terms, const Axes& axis,
                      const MeanOptions& options, double ddof = 0) {
  if (options.dtype && !is_float(*options.dtype)) {
    throw DTypeError(
        message("dtype must be a float for {} input, not {}", x.dtype(), *options.dtype));
  }
  // A mask that both passes shared would be stored.
  const Array count = count_nonzero(x == x, axis, {.keepdims = options.keepdims});
  const Array total = sum(prim::select(x == x, terms, 0), axis,
                          {.dtype = options.dtype, .keepdims = options.keepdims});
  const Array freedom = prim::cast(count, promote(total.dtype(), float32)) - ddof;
  return prim::select(freedom > 0, divide_total(total, freedom), nan);
}

}  // namespace

Array mean(const ArrayLike& a, const Axes& axis, const MeanOptions& options) {
  const OpScope scope("mean", a, Attribute("axis", axis), Attribute("dtype", options.dtype),
                      Attribute("keepdims", options.keepdims));
  const Array x = a.array();
  return mean_along(x, normalize_axes(axis, x.ndim()), options.keepdims, options.dtype);
}

Array var(const ArrayLike& a, const Axes& axis, const VarianceOptions& options) {
  const OpScope scope("var", a, Attribute("axis", axis), Attribute("dtype", options.dtype),
                      Attribute("ddof", options.ddof.value),
                      Attribute("keepdims", options.keepdims), options.mean);
  const Array x = a.array();
  return variance_along(x, normalize_axes(axis, x.ndim()), options.keepdims, options.ddof.value,
                        options.dtype, options.mean);
}

Array std(const ArrayLike& a, const Axes& axis, const VarianceOptions& options) {
  const OpScope scope("std", a, Attribute("axis", axis), Attribute("dtype", options.dtype),
                      Attribute("ddof", options.ddof.value),
                      Attribute("keepdims", options.keepdims), options.mean);
  return root_of(var(a, axis, options));
}

Array nanmean(const ArrayLike& a, const Axes& axis, const MeanOptions& options) {
  const OpScope scope("nanmean", a, Attribute("axis", axis), Attribute("dtype", options.dtype),
                      Attribute("keepdims", options.keepdims));
  const Array x = a.array();
  return is_float(x.dtype()) ? mean_at_numbers(x, x, axis, options) : mean(x, axis, options);
}

Array nanvar(const ArrayLike& a, const Axes& axis, const VarianceOptions& options) {
  const OpScope scope("nanvar", a, Attribute("axis", axis), Attribute("dtype", options.dtype),
                      Attribute("ddof", options.ddof.value),
                      Attribute("keepdims", options.keepdims), options.mean);
  const Array x = a.array();
  if (!is_float(x.dtype())) return var(x, axis, options);
  const ArrayLike center = options.mean.has_value()
                               ? ArrayLike(options.mean)
                               : nanmean(x, axis, {.dtype = options.dtype, .keepdims = true});
  const Array deviation = prim::map_onto(ScalarOp::kSubtract, x, center);
  return mean_at_numbers(x, deviation * deviation, axis,
                         {.dtype = options.dtype, .keepdims = options.keepdims},
                         options.ddof.value);
}

Array nanstd(const ArrayLike& a, const Axes& axis, const VarianceOptions& options) {
  const OpScope scope("nanstd", a, Attribute("axis", axis), Attribute("dtype", options.dtype),
                      Attribute("ddof", options.ddof.value),
                      Attribute("keepdims", options.keepdims), options.mean);
  return root_of(nanvar(a, axis, options));
}

Array average(const ArrayLike& a, const Axes& axis, const AverageOptions& options) {
  const OpScope scope("average", a, Attribute("axis", axis), options.weights,
                      Attribute("keepdims", options.keepdims));
  if (!options.weights.has_value()) return mean(a, axis, {.keepdims = options.keepdims});
  return average_with_weights(a, axis, options).average;
}

WeightedAverage average_with_weights(const ArrayLike& a, const Axes& axis,
                                     const AverageOptions& options) {
  const OpScope scope("average_with_weights", a, Attribute("axis", axis), options.weights,
                      Attribute("keepdims", options.keepdims));
  const Array x = a.array();
  const Dims axes = normalize_axes(axis, x.ndim());
  if (!options.weights.has_value()) {
    const Array result = mean_along(x, axes, options.keepdims);
    const Array count = prim::constant(count_along(x, axes), result.dtype(), x.device());
    return {result, prim::broadcast(count, result.shape())};
  }
  const Array weights = align_weights(options.weights.array(), x, axis);
  const DType dtype = promote(float_or_default(x.dtype()), weights.dtype());
  const Array total = sum(weights, axis, {.dtype = dtype, .keepdims = options.keepdims});
  const Array weighted = prim::map(ScalarOp::kMultiply, x, weights, dtype);
  const Array result = sum(weighted, axis, {.keepdims = options.keepdims}) /
                       require(total != 0, "the weights sum to zero", total);
  return {result, prim::broadcast(total, result.shape())};
}

Array mean(const ArrayLike& a, const MeanOptions& options) { return mean(a, none, options); }
Array var(const ArrayLike& a, const VarianceOptions& options) { return var(a, none, options); }
Array std(const ArrayLike& a, const VarianceOptions& options) { return std(a, none, options); }
Array nanmean(const ArrayLike& a, const MeanOptions& options) { return nanmean(a, none, options); }
Array nanvar(const ArrayLike& a, const VarianceOptions& options) {
  return nanvar(a, none, options);
}
Array nanstd(const ArrayLike& a, const VarianceOptions& options) {
  return nanstd(a, none, options);
}
Array average(const ArrayLike& a, const AverageOptions& options) {
  return average(a, none, options);
}
WeightedAverage average_with_weights(const ArrayLike& a, const AverageOptions& options) {
  return average_with_weights(a, none, options);
}

}  // namespace weft

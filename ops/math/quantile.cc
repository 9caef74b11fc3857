#include "weft/ops/math/quantile.h"

#include "weft/array/prim.h"
#include "weft/ops/common/statistics.h"
#include "weft/ops/math/weights.h"

namespace weft {

namespace {

using namespace detail;

Array quantile_of(const Array& x, const Levels& levels, const Axes& axis,
                  const QuantileOptions& options) {
  const Dims axes = normalize_axes(axis, x.ndim());
  if (!options.weights.has_value()) {
    return quantile_along(x, levels, axes, options.keepdims, options.method);
  }
  if (options.method != "inverted_cdf") {
    throw ValueError(message("weights need the method 'inverted_cdf', not '{}'", options.method));
  }
  const Array weights = prim::as_array(options.weights, prim::widest_float(x.device()));
  return weighted_quantile_along(x, levels, align_weights(weights, x, axis), axes,
                                 options.keepdims);
}

Array quantile_at(const ArrayLike& a, const Levels& levels, const Axes& axis,
                  const QuantileOptions& options) {
  const DType dtype = promote(prim::dtype_of(a), prim::dtype_of(levels.q));
  if (dtype == float64) return quantile_of(prim::as_array(a, dtype), levels, axis, options);
  return prim::round_for(a, quantile_of(prim::unrounded(a), levels, axis, options));
}

}  // namespace

Array median(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const CallScope scope("median", a, Attribute("axis", axis),
                        Attribute("keepdims", options.keepdims));
  const Array x = prim::unrounded(a);
  return prim::round_for(a, median_along(x, normalize_axes(axis, x.ndim()), options.keepdims));
}

Array quantile(const ArrayLike& a, const ArrayLike& q, const Axes& axis,
               const QuantileOptions& options) {
  const CallScope scope("quantile", a, Attribute("q", q), Attribute("axis", axis),
                        Attribute("method", options.method),
                        Attribute("keepdims", options.keepdims), options.weights);
  return quantile_at(a, {.q = q}, axis, options);
}

Array percentile(const ArrayLike& a, const ArrayLike& q, const Axes& axis,
                 const QuantileOptions& options) {
  const CallScope scope("percentile", a, Attribute("q", q), Attribute("axis", axis),
                        Attribute("method", options.method),
                        Attribute("keepdims", options.keepdims), options.weights);
  return quantile_at(a, {.q = q, .whole = 100}, axis, options);
}

Array median(const ArrayLike& a, const KeepDimsOptions& options) {
  return median(a, none, options);
}

Array quantile(const ArrayLike& a, const ArrayLike& q, const QuantileOptions& options) {
  return quantile(a, q, none, options);
}

Array percentile(const ArrayLike& a, const ArrayLike& q, const QuantileOptions& options) {
  return percentile(a, q, none, options);
}

}  // namespace weft

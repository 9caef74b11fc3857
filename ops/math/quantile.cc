#include "weft/ops/math/quantile.h"

#include "weft/array/prim.h"
#include "weft/ops/common/statistics.h"
#include "weft/ops/math/generated/scopes.h"
#include "weft/ops/math/weights.h"

namespace weft {

namespace {

using namespace detail;

Array quantile_of(const Array& x, const Levels& levels, const Axes& axis,
                  const QuantileOptions& options) {
  const Dims axes = normalize_axes(axis, x.ndim());
  if (levels.skips_nan && x.size() == 0) {
    // As in NumPy, this NaN has no axes for `q`.
    const DType dtype = is_float(x.dtype())
                            ? x.dtype()
                            : prim::promotion_of(x, levels.q).at_least_default_float().result();
    return mean_along(x, axes, {.keepdims = options.keepdims, .dtype = dtype});
  }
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
  if (is_complex(dtype)) refuse_opaque(dtype);
  if (dtype == float64) return quantile_of(prim::as_array(a, dtype), levels, axis, options);
  return prim::round_for(a, quantile_of(prim::unrounded(a), levels, axis, options));
}

}  // namespace

Array median(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::median(a, axis, options);
  const Array x = prim::unrounded(a);
  return prim::round_for(a, median_along(x, normalize_axes(axis, x.ndim()), options.keepdims));
}

Array quantile(const ArrayLike& a, const ArrayLike& q, const Axes& axis,
               const QuantileOptions& options) {
  const auto scope = scope_of::quantile(a, q, axis, options);
  return quantile_at(a, {.q = q}, axis, options);
}

Array percentile(const ArrayLike& a, const ArrayLike& q, const Axes& axis,
                 const QuantileOptions& options) {
  const auto scope = scope_of::percentile(a, q, axis, options);
  return quantile_at(a, {.q = q, .whole = 100}, axis, options);
}

Array nanmedian(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::nanmedian(a, axis, options);
  const Array x = prim::unrounded(a);
  return prim::round_for(a, median_of_numbers(x, normalize_axes(axis, x.ndim()), options.keepdims));
}

Array nanquantile(const ArrayLike& a, const ArrayLike& q, const Axes& axis,
                  const QuantileOptions& options) {
  const auto scope = scope_of::nanquantile(a, q, axis, options);
  return quantile_at(a, {.q = q, .skips_nan = true}, axis, options);
}

Array nanpercentile(const ArrayLike& a, const ArrayLike& q, const Axes& axis,
                    const QuantileOptions& options) {
  const auto scope = scope_of::nanpercentile(a, q, axis, options);
  return quantile_at(a, {.q = q, .whole = 100, .skips_nan = true}, axis, options);
}

}  // namespace weft

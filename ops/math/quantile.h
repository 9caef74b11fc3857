#pragma once

#include <string>

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Order statistics along axes: all of them, unless `axis` names some. One NaN makes a result NaN,
// except in the `nan` forms.
namespace weft {

struct QuantileOptions {
  KeywordsOnly _ = KeywordsOnly();
  // How a quantile between two elements is estimated. "linear", "midpoint", "hazen", "weibull",
  // "averaged_inverted_cdf", "interpolated_inverted_cdf", "median_unbiased" and "normal_unbiased"
  // interpolate. "lower", "higher", "nearest", "inverted_cdf" and "closest_observation" choose an
  // element, and keep the dtype.
  std::string method = "linear";
  bool keepdims = false;
  OptionalArray weights = none;  // As in `average`, and for "inverted_cdf" alone.
};

// The middle element, or the mean of the middle two. Integers give floats.
Array median(const ArrayLike& a, const Axes& axis = none, const KeepDimsOptions& options = {});

// The value below which a fraction `q` of the elements lie. The axes of `q` come first.
Array quantile(const ArrayLike& a, const ArrayLike& q, const Axes& axis = none,
               const QuantileOptions& options = {});

// `quantile`, with `q` from 0 to 100.
Array percentile(const ArrayLike& a, const ArrayLike& q, const Axes& axis = none,
                 const QuantileOptions& options = {});

// `median` of the elements that are not NaN, or NaN if there are none.
Array nanmedian(const ArrayLike& a, const Axes& axis = none, const KeepDimsOptions& options = {});

// `quantile` of the elements that are not NaN, or NaN if there are none.
Array nanquantile(const ArrayLike& a, const ArrayLike& q, const Axes& axis = none,
                  const QuantileOptions& options = {});

// `nanquantile`, with `q` from 0 to 100.
Array nanpercentile(const ArrayLike& a, const ArrayLike& q, const Axes& axis = none,
                    const QuantileOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/quantile.inc"  // IWYU pragma: export

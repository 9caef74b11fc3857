#pragma once

#include <optional>

#include "weft/array/array.h"

// Means and spreads along axes: all of them, unless `axis` names some. Integers give floats.
namespace weft {

// Any number. A member of type `double` would refuse an integer variable in braces, as narrowing.
struct Real {
  template <detail::Number N>
  Real(N number) : value(static_cast<double>(number)) {}

  double value;
};

struct MeanOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<DType> dtype = none;  // Of the result. An integer one truncates each term.
  bool keepdims = false;
};

struct VarianceOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<DType> dtype = none;  // Of the result. An integer one truncates each term.
  Real ddof = 0;                      // The divisor is the number of elements less this.
  bool keepdims = false;
  OptionalArray mean = none;  // The mean if it is known, shaped as with `keepdims`.
};

struct AverageOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray weights = none;  // Of the shape of `a`, or of its extents along `axis`.
  bool keepdims = false;
};

struct WeightedAverage {
  Array average;
  Array sum_of_weights;
};

// The arithmetic mean, which is NaN over no elements.
Array mean(const ArrayLike& a, const Axes& axis = none, const MeanOptions& options = {});

// The variance: the mean squared distance from the mean.
Array var(const ArrayLike& a, const Axes& axis = none, const VarianceOptions& options = {});

// The standard deviation: the square root of `var`.
Array std(const ArrayLike& a, const Axes& axis = none, const VarianceOptions& options = {});

// `mean` of the elements that are not NaN.
Array nanmean(const ArrayLike& a, const Axes& axis = none, const MeanOptions& options = {});

// `var` of the elements that are not NaN. It is NaN where there are no more of them than `ddof`.
Array nanvar(const ArrayLike& a, const Axes& axis = none, const VarianceOptions& options = {});

// The square root of `nanvar`.
Array nanstd(const ArrayLike& a, const Axes& axis = none, const VarianceOptions& options = {});

// The weighted mean. Weights that sum to zero are an error.
Array average(const ArrayLike& a, const Axes& axis = none, const AverageOptions& options = {});

// `average`, and the sum of the weights behind each result: NumPy's `returned=True`.
WeightedAverage average_with_weights(const ArrayLike& a, const Axes& axis = none,
                                     const AverageOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/statistics.inc"  // IWYU pragma: export

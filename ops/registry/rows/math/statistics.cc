#include "weft/ops/math/statistics.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {

template <>
struct Reader<Real> {
  static constexpr Kinds kKinds = kFloat;
  static Real read(const Value& value) { return Reader<double>::read(value); }
};

namespace {

const Rows kRows = {
    WEFT_ROW(mean, "a, axis=None, *, dtype=None, keepdims=False", ArrayLike, Axes, MeanOptions),
    WEFT_ROW(nanmean, "a, axis=None, *, dtype=None, keepdims=False", ArrayLike, Axes, MeanOptions),
    WEFT_ROW(var, "a, axis=None, *, dtype=None, ddof=0, keepdims=False, mean=None", ArrayLike, Axes,
             VarianceOptions),
    WEFT_ROW(std, "a, axis=None, *, dtype=None, ddof=0, keepdims=False, mean=None", ArrayLike, Axes,
             VarianceOptions),
    WEFT_ROW(nanvar, "a, axis=None, *, dtype=None, ddof=0, keepdims=False, mean=None", ArrayLike,
             Axes, VarianceOptions),
    WEFT_ROW(nanstd, "a, axis=None, *, dtype=None, ddof=0, keepdims=False, mean=None", ArrayLike,
             Axes, VarianceOptions),
    WEFT_ROW(average, "a, axis=None, *, weights=None, keepdims=False", ArrayLike, Axes,
             AverageOptions),
    WEFT_ROW(average_with_weights,
             "a, axis=None, *, weights=None, keepdims=False -> average, sum_of_weights", ArrayLike,
             Axes, AverageOptions),
};

}  // namespace
}  // namespace weft::detail::registry

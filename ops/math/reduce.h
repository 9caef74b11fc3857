#pragma once

#include <optional>

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Sums, products and extremes along axes: all of them, unless `axis` names some.
namespace weft {

struct SumOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<DType> dtype = none;  // What the elements are cast to, and the result's dtype.
  bool keepdims = false;
  OptionalArray initial = none;  // One more element for every result.
};

struct ExtremumOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool keepdims = false;
  OptionalArray initial = none;  // One more element for every result, so an axis may be empty.
};

// The sum. Bools and integers widen to 64 bits, and floats are added pairwise along any axis.
Array sum(const ArrayLike& a, const Axes& axis = none, const SumOptions& options = {});

// `sum`, with NaN counted as zero.
Array nansum(const ArrayLike& a, const Axes& axis = none, const SumOptions& options = {});

// The product. Bools and integers widen to 64 bits.
Array prod(const ArrayLike& a, const Axes& axis = none, const SumOptions& options = {});

// `prod`, with NaN counted as one.
Array nanprod(const ArrayLike& a, const Axes& axis = none, const SumOptions& options = {});

// The largest element, or NaN if there is one. An empty axis is an error without `initial`.
Array(max)(const ArrayLike& a, const Axes& axis = none, const ExtremumOptions& options = {});

// The smallest element, or NaN if there is one. An empty axis is an error without `initial`.
Array(min)(const ArrayLike& a, const Axes& axis = none, const ExtremumOptions& options = {});

// Another name for `max`.
Array amax(const ArrayLike& a, const Axes& axis = none, const ExtremumOptions& options = {});

// Another name for `min`.
Array amin(const ArrayLike& a, const Axes& axis = none, const ExtremumOptions& options = {});

// The largest element that is not NaN, or NaN if there is none.
Array nanmax(const ArrayLike& a, const Axes& axis = none, const ExtremumOptions& options = {});

// The smallest element that is not NaN, or NaN if there is none.
Array nanmin(const ArrayLike& a, const Axes& axis = none, const ExtremumOptions& options = {});

// Peak to peak: `max` less `min`, in the dtype of `a`, so int8 and int16 may wrap around.
Array ptp(const ArrayLike& a, const Axes& axis = none, const KeepDimsOptions& options = {});

// The int64 position of the first largest element, or of the first NaN. With no axis, it is a
// position in the flattened array.
Array argmax(const ArrayLike& a, std::optional<Int> axis = none,
             const KeepDimsOptions& options = {});

// The int64 position of the first smallest element, or of the first NaN. With no axis, it is a
// position in the flattened array.
Array argmin(const ArrayLike& a, std::optional<Int> axis = none,
             const KeepDimsOptions& options = {});

// `argmax` of the elements that are not NaN. Having none is a ValueError, which may come late.
Array nanargmax(const ArrayLike& a, std::optional<Int> axis = none,
                const KeepDimsOptions& options = {});

// `argmin` of the elements that are not NaN. Having none is a ValueError, which may come late.
Array nanargmin(const ArrayLike& a, std::optional<Int> axis = none,
                const KeepDimsOptions& options = {});

// How many elements are not zero, as int64. NaN counts.
Array count_nonzero(const ArrayLike& a, const Axes& axis = none,
                    const KeepDimsOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/reduce.inc"  // IWYU pragma: export

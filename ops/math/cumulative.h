#pragma once

#include <optional>

#include "weft/array/array.h"
#include "weft/ops/common/options.h"

// Running totals along an axis, or with none along the flattened array.
namespace weft {

// The running sum. Bools and integers widen to 64 bits, unless `dtype` says otherwise.
Array cumsum(const ArrayLike& a, std::optional<Int> axis = none, const DTypeOptions& options = {});

// `cumsum`, with NaN counted as zero.
Array nancumsum(const ArrayLike& a, std::optional<Int> axis = none,
                const DTypeOptions& options = {});

// The running product. Bools and integers widen to 64 bits, unless `dtype` says otherwise.
Array cumprod(const ArrayLike& a, std::optional<Int> axis = none, const DTypeOptions& options = {});

// `cumprod`, with NaN counted as one.
Array nancumprod(const ArrayLike& a, std::optional<Int> axis = none,
                 const DTypeOptions& options = {});

struct CumulativeOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<Int> axis = none;  // Needed if there are several.
  std::optional<DType> dtype = none;
  bool include_initial = false;  // Starts with the total of no elements.
};

// `cumsum`, which never flattens.
Array cumulative_sum(const ArrayLike& x, const CumulativeOptions& options = {});

// `cumprod`, which never flattens.
Array cumulative_prod(const ArrayLike& x, const CumulativeOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/cumulative.inc"  // IWYU pragma: export

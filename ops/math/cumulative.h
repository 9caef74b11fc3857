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

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/cumulative.inc"  // IWYU pragma: export

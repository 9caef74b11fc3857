#include "weft/ops/math/reduce.h"

#include <algorithm>
#include <utility>

#include "weft/ops/common/convert.h"
#include "weft/ops/common/fold.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/common/require.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

namespace {

using namespace detail;
using enum Reduction;

Array initial_value(const ArrayLike& initial, const Array& x) {
  const Array value = array_beside(x, initial, x.dtype());
  if (value.ndim() != 0) {
    throw ValueError(message("initial must be one number, not of shape {}", value.shape()));
  }
  return value;
}

Array fold(Reduction reduction, const Array& x, const Axes& axis, bool keepdims,
           const OptionalArray& initial = none) {
  const Dims axes = fold_axes(axis, x.ndim());
  const auto along = [&](Reduction how, const Array& terms) {
    return prim::reduce(how, terms, axes, keepdims);
  };
  if (!initial.has_value()) return fold_within_range(reduction, x, along);
  const Array start = initial_value(initial, x);
  if (std::ranges::any_of(axes, [&](int64_t dim) { return x.shape()[dim] == 0; })) {
    // A sum, unlike an extremum, exists over no elements, and has the result's shape.
    return prim::copy(prim::broadcast(start, along(kSum, x).shape()));
  }
  const Array rest = fold_within_range(reduction, prim::widen_half(x), along);
  return prim::cast(prim::map(scalar_op_of(reduction), start, rest), x.dtype());
}

Array position_of(Reduction reduction, const ArrayLike& a, std::optional<Int> axis, bool keepdims) {
  return prim::rounding_once(a, none, [&](const Array& x) {
    return fold(reduction, x, axis ? Axes(axis->value) : Axes(none), keepdims);
  });
}

// Replacing NaN with an infinity would not do, as that could tie with a true one.
Array position_of_number(Reduction extremum, const ArrayLike& a, std::optional<Int> axis,
                         bool keepdims) {
  const Array x = prim::unrounded(a);
  const Axes axes = axis ? Axes(axis->value) : Axes(none);
  const Array best = fold(extremum, x, axes, /*keepdims=*/true);
  const Array first =
      require(best == best, "a slice has only NaN",  // NOLINT(misc-redundant-expression)
              fold(kArgMax, x == best, axes, /*keepdims=*/true));
  return keepdims ? first : prim::drop_axes(first, fold_axes(axes, x.ndim()));
}

}  // namespace

Array sum(const ArrayLike& a, const Axes& axis, const SumOptions& options) {
  const auto scope = scope_of::sum(a, axis, options);
  return prim::rounding_once(a, options.dtype, [&](const Array& x) {
    return fold(kSum, as_terms(x, options.dtype), axis, options.keepdims, options.initial);
  });
}

Array nansum(const ArrayLike& a, const Axes& axis, const SumOptions& options) {
  const auto scope = scope_of::nansum(a, axis, options);
  return prim::rounding_once(a, options.dtype,
                             [&](const Array& x) { return sum(replace_nan(x, 0), axis, options); });
}

Array prod(const ArrayLike& a, const Axes& axis, const SumOptions& options) {
  const auto scope = scope_of::prod(a, axis, options);
  return prim::rounding_once(a, options.dtype, [&](const Array& x) {
    const Array factors = as_terms(x, options.dtype);
    return prim::cast(fold(kProd, widen_float(factors), axis, options.keepdims, options.initial),
                      factors.dtype());
  });
}

Array nanprod(const ArrayLike& a, const Axes& axis, const SumOptions& options) {
  const auto scope = scope_of::nanprod(a, axis, options);
  return prim::rounding_once(
      a, options.dtype, [&](const Array& x) { return prod(replace_nan(x, 1), axis, options); });
}

Array max(const ArrayLike& a, const Axes& axis, const ExtremumOptions& options) {
  const auto scope = scope_of::max(a, axis, options);
  return fold(kMax, a.array(), axis, options.keepdims, options.initial);
}

Array min(const ArrayLike& a, const Axes& axis, const ExtremumOptions& options) {
  const auto scope = scope_of::min(a, axis, options);
  return fold(kMin, a.array(), axis, options.keepdims, options.initial);
}

Array amax(const ArrayLike& a, const Axes& axis, const ExtremumOptions& options) {
  const auto scope = scope_of::amax(a, axis, options);
  return fold(kMax, a.array(), axis, options.keepdims, options.initial);
}

Array amin(const ArrayLike& a, const Axes& axis, const ExtremumOptions& options) {
  const auto scope = scope_of::amin(a, axis, options);
  return fold(kMin, a.array(), axis, options.keepdims, options.initial);
}

Array nanmax(const ArrayLike& a, const Axes& axis, const ExtremumOptions& options) {
  const auto scope = scope_of::nanmax(a, axis, options);
  return fold(kFmax, a.array(), axis, options.keepdims, options.initial);
}

Array nanmin(const ArrayLike& a, const Axes& axis, const ExtremumOptions& options) {
  const auto scope = scope_of::nanmin(a, axis, options);
  return fold(kFmin, a.array(), axis, options.keepdims, options.initial);
}

Array ptp(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::ptp(a, axis, options);
  return prim::rounding_once(a, none, [&](const Array& x) {
    return fold(kMax, x, axis, options.keepdims) - fold(kMin, x, axis, options.keepdims);
  });
}

Array argmax(const ArrayLike& a, std::optional<Int> axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::argmax(a, axis, options);
  return position_of(kArgMax, a, axis, options.keepdims);
}

Array argmin(const ArrayLike& a, std::optional<Int> axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::argmin(a, axis, options);
  return position_of(kArgMin, a, axis, options.keepdims);
}

Array nanargmax(const ArrayLike& a, std::optional<Int> axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::nanargmax(a, axis, options);
  return position_of_number(kFmax, a, axis, options.keepdims);
}

Array nanargmin(const ArrayLike& a, std::optional<Int> axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::nanargmin(a, axis, options);
  return position_of_number(kFmin, a, axis, options.keepdims);
}

Array count_nonzero(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::count_nonzero(a, axis, options);
  const Array mask = a.array(bool_);
  // Narrow lanes count twice as fast.
  const DType counter = std::in_range<uint32_t>(mask.size()) ? uint32 : int64;
  return prim::cast(sum(mask, axis, {.dtype = counter, .keepdims = options.keepdims}), int64);
}

}  // namespace weft

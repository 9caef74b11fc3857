#include "weft/ops/math/cumulative.h"

#include "weft/ops/common/fold.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

namespace {

using namespace detail;

Array accumulate(Reduction reduction, const ArrayLike& a, std::optional<Int> axis,
                 std::optional<DType> dtype) {
  return prim::rounding_once(a, dtype, [&](const Array& x) {
    const Array terms = as_terms(axis && x.ndim() > 0 ? x : prim::ravel(x), dtype);
    const int dim = normalize_axis(axis.value_or(0), terms.ndim());
    const auto scan = [&](Reduction how, const Array& all) { return prim::scan(how, all, dim); };
    // The back ends keep a running sum from drifting, but a product needs the range as well.
    const Array wide = reduction == Reduction::kProd ? widen_float(terms) : terms;
    return prim::cast(fold_within_range(reduction, wide, scan), terms.dtype());
  });
}

Array accumulate(Reduction reduction, const ArrayLike& x, const CumulativeOptions& options) {
  if (const Shape shape = prim::shape_of(x); !options.axis && shape.size() > 1) {
    throw ValueError(message("an array of shape {} needs an axis", shape));
  }
  Array totals = accumulate(reduction, x, options.axis, options.dtype);
  if (!options.include_initial) return totals;
  const int axis = normalize_axis(options.axis.value_or(0), totals.ndim());
  Shape shape = totals.shape();
  shape[axis] = 1;
  const Array initial =
      prim::constant(reduction == Reduction::kProd, totals.dtype(), totals.device());
  const Array parts[] = {prim::broadcast(initial, shape), totals};
  return prim::concatenate(parts, axis);
}

}  // namespace

Array cumsum(const ArrayLike& a, std::optional<Int> axis, const DTypeOptions& options) {
  const auto scope = scope_of::cumsum(a, axis, options);
  return accumulate(Reduction::kSum, a, axis, options.dtype);
}

Array nancumsum(const ArrayLike& a, std::optional<Int> axis, const DTypeOptions& options) {
  const auto scope = scope_of::nancumsum(a, axis, options);
  return prim::rounding_once(
      a, options.dtype, [&](const Array& x) { return cumsum(replace_nan(x, 0), axis, options); });
}

Array cumprod(const ArrayLike& a, std::optional<Int> axis, const DTypeOptions& options) {
  const auto scope = scope_of::cumprod(a, axis, options);
  return accumulate(Reduction::kProd, a, axis, options.dtype);
}

Array nancumprod(const ArrayLike& a, std::optional<Int> axis, const DTypeOptions& options) {
  const auto scope = scope_of::nancumprod(a, axis, options);
  return prim::rounding_once(
      a, options.dtype, [&](const Array& x) { return cumprod(replace_nan(x, 1), axis, options); });
}

Array cumulative_sum(const ArrayLike& x, const CumulativeOptions& options) {
  const auto scope = scope_of::cumulative_sum(x, options);
  return accumulate(Reduction::kSum, x, options);
}

Array cumulative_prod(const ArrayLike& x, const CumulativeOptions& options) {
  const auto scope = scope_of::cumulative_prod(x, options);
  return accumulate(Reduction::kProd, x, options);
}

}  // namespace weft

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

}  // namespace weft

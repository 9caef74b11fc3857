#include "weft/ops/math/cumulative.h"

#include "weft/ops/common/fold.h"
#include "weft/ops/common/headroom.h"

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
  const CallScope scope("cumsum", a, Attribute("axis", axis), Attribute("dtype", options.dtype));
  return accumulate(Reduction::kSum, a, axis, options.dtype);
}

Array nancumsum(const ArrayLike& a, std::optional<Int> axis, const DTypeOptions& options) {
  const CallScope scope("nancumsum", a, Attribute("axis", axis), Attribute("dtype", options.dtype));
  return prim::rounding_once(
      a, options.dtype, [&](const Array& x) { return cumsum(replace_nan(x, 0), axis, options); });
}

Array cumprod(const ArrayLike& a, std::optional<Int> axis, const DTypeOptions& options) {
  const CallScope scope("cumprod", a, Attribute("axis", axis), Attribute("dtype", options.dtype));
  return accumulate(Reduction::kProd, a, axis, options.dtype);
}

Array cumsum(const ArrayLike& a, const DTypeOptions& options) { return cumsum(a, none, options); }
Array nancumsum(const ArrayLike& a, const DTypeOptions& options) {
  return nancumsum(a, none, options);
}
Array cumprod(const ArrayLike& a, const DTypeOptions& options) { return cumprod(a, none, options); }

}  // namespace weft

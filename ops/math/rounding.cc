#include "weft/ops/math/rounding.h"

#include <cmath>

#include "weft/ops/common/ufunc.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

using namespace detail;
using enum ScalarOp;

namespace {

Array to_decimals(const Array& x, Int decimals) {
  if (is_complex(x.dtype())) {
    return prim::on_parts(x, [&](const Array& part) { return to_decimals(part, decimals); });
  }
  if (is_integer(x.dtype()) && decimals >= 0) return prim::detach(x);
  if (decimals == 0) return rint(x);
  if (x.dtype() == bool_) throw DTypeError("bool has no decimal places");

  const double scale = std::pow(10.0, std::abs(static_cast<double>(decimals)));
  // No narrower float holds every int32.
  const Array exact = is_float(x.dtype()) ? prim::widen_half(x) : prim::cast(x, float64);
  const Array whole = rint(decimals > 0 ? exact * scale : exact / scale);
  // The scale may be infinite. A number that it makes so has no digits that far down.
  const Array rounded =
      decimals > 0 ? whole / scale : prim::select(whole == 0, whole, whole * scale);
  return prim::narrow_checked(prim::select(prim::map(kAbsolute, whole) < inf, rounded, exact),
                              x.dtype());
}

}  // namespace

WEFT_UNARY_UFUNC(floor, kFloor)
WEFT_UNARY_UFUNC(ceil, kCeil)
WEFT_UNARY_UFUNC(trunc, kTrunc)
WEFT_UNARY_UFUNC(rint, kRint)

Array fix(const ArrayLike& x) {
  const auto scope = scope_of::fix(x);
  return trunc(x);
}

Array around(const ArrayLike& a, Int decimals) {
  const auto scope = scope_of::around(a, decimals);
  return prim::keeping_digits([&](const ArrayLike& x) { return to_decimals(x.array(), decimals); },
                              a);
}

Array round(const ArrayLike& a, Int decimals) {
  const auto scope = scope_of::round(a, decimals);
  return around(a, decimals);
}

}  // namespace weft

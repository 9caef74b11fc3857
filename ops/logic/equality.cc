#include "weft/ops/logic/equality.h"

#include "weft/array/prim.h"
#include "weft/ops/logic/generated/scopes.h"
#include "weft/ops/logic/truth.h"

namespace weft {

using detail::OpScope;
using enum detail::ScalarOp;
namespace prim = detail::prim;

namespace {

Array same(const ArrayLike& x, const ArrayLike& y, bool equal_nan) {
  Array equal = x == y;
  if (!equal_nan) return equal;
  return equal | ((x != x) & (y != y));  // NOLINT(misc-redundant-expression)
}

bool broadcastable(const Shape& a, const Shape& b) {
  for (int i = a.size() - 1, j = b.size() - 1; i >= 0 && j >= 0; --i, --j) {
    if (a[i] != b[j] && a[i] != 1 && b[j] != 1) return false;
  }
  return true;
}

}  // namespace

Array isclose(const ArrayLike& a, const ArrayLike& b, const CloseOptions& options) {
  const auto scope = scope_of::isclose(a, b, options);
  detail::Promotion promotion = prim::promotion_of(a, b).at_least_float();
  // The tolerance has the dtype of `b`. A number is weak, and integers count as the default float.
  const bool has_dtype =
      b.if_array() && !prim::is_number(b) && detail::is_inexact(prim::dtype_of(b));
  if (!has_dtype && !prim::is_number(b)) promotion.at_least_default_float();
  // Numbers alone decide by all their digits, and so does their gap.
  const auto is_literal = [](const ArrayLike& x) { return x.if_list() || prim::is_number(x); };
  if (is_literal(a) && is_literal(b) && prim::widest_float(prim::device_of(a, b)) == float64) {
    promotion.prefer_float64();
  }
  const prim::CommonType type(promotion);
  const Array y = has_dtype ? b.array() : b.array(type.working());
  const bool is_exact = !promotion.is_rounded_by(type.result());
  const Array gap = prim::map(kAbsolute, is_exact ? a - y : prim::wide_difference(a, b));
  const Array magnitude = prim::map(kAbsolute, y);
  const Array within = gap <= options.atol + options.rtol * magnitude;
  return (within & (magnitude < inf)) | same(a, is_exact ? y : b, options.equal_nan);
}

bool allclose(const ArrayLike& a, const ArrayLike& b, const CloseOptions& options) {
  const OpScope scope("allclose");
  return all(isclose(a, b, options)).item<bool>();
}

bool array_equal(const ArrayLike& a1, const ArrayLike& a2, const ArrayEqualOptions& options) {
  const OpScope scope("array_equal");
  const auto [x, y] = prim::comparable(a1, a2);
  return x.shape() == y.shape() && all(same(x, y, options.equal_nan)).item<bool>();
}

bool array_equiv(const ArrayLike& a1, const ArrayLike& a2) {
  const OpScope scope("array_equiv");
  const auto [x, y] = prim::comparable(a1, a2);
  return broadcastable(x.shape(), y.shape()) && all(x == y).item<bool>();
}

}  // namespace weft

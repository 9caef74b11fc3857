#include "weft/ops/logic/equality.h"

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/literal.h"
#include "weft/ops/logic/classify.h"
#include "weft/ops/logic/truth.h"

namespace weft {

using detail::Attribute;
using detail::OpScope;
using enum detail::ScalarOp;
namespace prim = detail::prim;

namespace {

Array same(const ArrayLike& x, const ArrayLike& y, bool equal_nan) {
  Array equal = x == y;
  if (!equal_nan) return equal;
  const auto is_nan = [&](const ArrayLike& z) { return isnan(detail::literal_beside(equal, z)); };
  return equal | (is_nan(x) & is_nan(y));
}

// `b` as floats. A number is weak, so it takes the float dtype of `a`.
Array reference(const ArrayLike& a, const ArrayLike& b) {
  const Array typed = b.if_scalar() != nullptr ? a.array() : detail::literal_beside(a, b);
  return detail::array_beside(a, b, detail::float_or_default(typed.dtype()));
}

bool broadcastable(const Shape& a, const Shape& b) {
  for (int i = a.size() - 1, j = b.size() - 1; i >= 0 && j >= 0; --i, --j) {
    if (a[i] != b[j] && a[i] != 1 && b[j] != 1) return false;
  }
  return true;
}

}  // namespace

Array isclose(const ArrayLike& a, const ArrayLike& b, const CloseOptions& options) {
  const OpScope scope("isclose", a, b, Attribute("rtol", options.rtol),
                      Attribute("atol", options.atol), Attribute("equal_nan", options.equal_nan));
  const Array y = reference(a, b);
  const Array magnitude = prim::map(kAbsolute, y);
  const Array within = prim::map(kAbsolute, a - y) <= options.atol + options.rtol * magnitude;
  return (within & (magnitude < inf)) | same(a, y, options.equal_nan);
}

bool allclose(const ArrayLike& a, const ArrayLike& b, const CloseOptions& options) {
  const OpScope scope("allclose");
  return all(isclose(a, b, options)).item<bool>();
}

bool array_equal(const ArrayLike& a1, const ArrayLike& a2, const ArrayEqualOptions& options) {
  const OpScope scope("array_equal");
  const Array x = detail::literal_beside(a2, a1);
  const Array y = detail::literal_beside(x, a2);
  return x.shape() == y.shape() && all(same(x, y, options.equal_nan)).item<bool>();
}

bool array_equiv(const ArrayLike& a1, const ArrayLike& a2) {
  const OpScope scope("array_equiv");
  const Array x = detail::literal_beside(a2, a1);
  const Array y = detail::literal_beside(x, a2);
  return broadcastable(x.shape(), y.shape()) && all(x == y).item<bool>();
}

}  // namespace weft

#include "weft/ops/logic/compare.h"

#include "weft/array/prim.h"

namespace weft {

using detail::Attribute;
using detail::OpScope;
using enum detail::ScalarOp;
namespace prim = detail::prim;

Array equal(const ArrayLike& x1, const ArrayLike& x2) { return equal(x1, x2, {}); }

Array equal(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const OpScope scope("equal", x1, x2, Attribute("dtype", options.dtype));
  return prim::map(kEqual, x1, x2, options.dtype);
}

Array not_equal(const ArrayLike& x1, const ArrayLike& x2) { return not_equal(x1, x2, {}); }

Array not_equal(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const OpScope scope("not_equal", x1, x2, Attribute("dtype", options.dtype));
  return prim::map(kNotEqual, x1, x2, options.dtype);
}

Array less(const ArrayLike& x1, const ArrayLike& x2) { return less(x1, x2, {}); }

Array less(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const OpScope scope("less", x1, x2, Attribute("dtype", options.dtype));
  return prim::map(kLess, x1, x2, options.dtype);
}

Array less_equal(const ArrayLike& x1, const ArrayLike& x2) { return less_equal(x1, x2, {}); }

Array less_equal(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const OpScope scope("less_equal", x1, x2, Attribute("dtype", options.dtype));
  return prim::map(kLessEqual, x1, x2, options.dtype);
}

Array greater(const ArrayLike& x1, const ArrayLike& x2) { return greater(x1, x2, {}); }

Array greater(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const OpScope scope("greater", x1, x2, Attribute("dtype", options.dtype));
  return prim::map(kLess, x2, x1, options.dtype);
}

Array greater_equal(const ArrayLike& x1, const ArrayLike& x2) { return greater_equal(x1, x2, {}); }

Array greater_equal(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const OpScope scope("greater_equal", x1, x2, Attribute("dtype", options.dtype));
  return prim::map(kLessEqual, x2, x1, options.dtype);
}

}  // namespace weft

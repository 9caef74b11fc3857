#include "weft/ops/logic/connective.h"

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/logic/predicate.h"

namespace weft {

using detail::Attribute;
using detail::OpScope;
using enum detail::ScalarOp;

namespace {

Array connect(detail::ScalarOp op, const ArrayLike& x1, const ArrayLike& x2,
              const UfuncOptions& options) {
  detail::check_gives_bool(options);
  return detail::prim::map(op, detail::array_beside(x2, x1, bool_),
                           detail::array_beside(x1, x2, bool_));
}

}  // namespace

Array logical_and(const ArrayLike& x1, const ArrayLike& x2) { return logical_and(x1, x2, {}); }

Array logical_and(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const OpScope scope("logical_and", x1, x2, Attribute("dtype", options.dtype));
  return connect(kBitwiseAnd, x1, x2, options);
}

Array logical_or(const ArrayLike& x1, const ArrayLike& x2) { return logical_or(x1, x2, {}); }

Array logical_or(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const OpScope scope("logical_or", x1, x2, Attribute("dtype", options.dtype));
  return connect(kBitwiseOr, x1, x2, options);
}

Array logical_xor(const ArrayLike& x1, const ArrayLike& x2) { return logical_xor(x1, x2, {}); }

Array logical_xor(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const OpScope scope("logical_xor", x1, x2, Attribute("dtype", options.dtype));
  return connect(kBitwiseXor, x1, x2, options);
}

Array logical_not(const ArrayLike& x) { return logical_not(x, {}); }

Array logical_not(const ArrayLike& x, const UfuncOptions& options) {
  const OpScope scope("logical_not", x, Attribute("dtype", options.dtype));
  return connect(kEqual, x, false, options);
}

}  // namespace weft

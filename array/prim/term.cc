#include "weft/array/prim/term.h"

namespace weft::detail::prim {

Term call(ScalarOp op, const Term& x) { return map(op, x.value()); }

Term call(ScalarOp op, const Term& a, const Term& b) { return map(op, a.value(), b.value()); }

Term where(const Term& condition, const Term& a, const Term& b) {
  return select(condition.value(), a.value(), b.value());
}

}  // namespace weft::detail::prim

#include "weft/ops/special/bessel.h"

#include "weft/ops/common/bessel.h"
#include "weft/ops/special/elementwise.h"

namespace weft::special {

Array i0e(const ArrayLike& x, const UfuncOptions& options) {
  return detail::call_special("i0e", detail::scaled_bessel_i0, x, options);
}

Array i1e(const ArrayLike& x, const UfuncOptions& options) {
  return detail::call_special("i1e", detail::scaled_bessel_i1, x, options);
}

}  // namespace weft::special

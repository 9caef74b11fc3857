#include "weft/ops/special/logarithmic.h"

#include "weft/array/prim.h"
#include "weft/ops/special/elementwise.h"

namespace weft::special {
namespace {

using detail::call_special;
using detail::ScalarOp;
using detail::prim::map;
using detail::prim::select;
using enum ScalarOp;

Array logistic(const Array& x) {
  const Array is_negative = x < 0;
  const Array decay = map(kExp, select(is_negative, x, -x));
  return select(is_negative, decay, 1) / (1 + decay);
}

Array log_odds(const Array& p) {
  const Array centred = 2 * p - 1;
  return select(map(kAbsolute, centred) < 0.5, 2 * map(kArctanh, centred),
                map(kLog, p) - map(kLog1p, -p));
}

// Only a logarithm that is not finite is masked, so the derivative by `x` is right at 0 too.
template <ScalarOp kLogarithm>
Array times_logarithm(const Array& x, const Array& y) {
  const Array logarithm = map(kLogarithm, y);
  const Array vanishes = (x == 0) & (y == y);
  const Array product = x * select(vanishes & ~(map(kAbsolute, logarithm) < inf), 0, logarithm);
  return select(vanishes, product + 0, product);  // The sum turns -0 into 0.
}

}  // namespace

Array expit(const ArrayLike& x, const UfuncOptions& options) {
  return call_special("expit", logistic, x, options);
}

Array logit(const ArrayLike& p, const UfuncOptions& options) {
  return call_special("logit", log_odds, p, options);
}

Array xlogy(const ArrayLike& x, const ArrayLike& y, const UfuncOptions& options) {
  return call_special("xlogy", times_logarithm<kLog>, x, y, options);
}

Array xlog1py(const ArrayLike& x, const ArrayLike& y, const UfuncOptions& options) {
  return call_special("xlog1py", times_logarithm<kLog1p>, x, y, options);
}

}  // namespace weft::special

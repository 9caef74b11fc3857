#include "weft/ops/math/bessel.h"

#include <array>

#include "weft/array/prim.h"
#include "weft/ops/common/bessel.h"
#include "weft/ops/common/half_turns.h"
#include "weft/ops/common/series.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {
namespace {

using namespace detail;

// sinc(x) as a function of x^2, for |x| <= 1/2. There the derivative of the quotient would cancel.
constexpr ByWidth kSinc(std::array{1.0f, -1.644934f, 0.8117422f, -0.1907479f, 0.026117453f,
                                   -0.002237205f},
                        std::array{1.0, -1.6449340668482264, 0.8117424252833394,
                                   -0.19075182412149658, 0.026147847805557536,
                                   -0.0023460808955200734, 0.0001484278416841416,
                                   -6.972100313670779e-06, 2.4503008901533465e-07});

Array cardinal_sine(const Array& x) {
  if (is_complex(x.dtype())) {
    const Array angle = prim::select(x == 0, 1e-20, x * pi);
    return prim::map(ScalarOp::kSin, angle) / angle;
  }
  const Array square = x * x;
  // The sum turns -0 into 0.
  return prim::select(square < 0.25, polynomial(kSinc, square), sin_pi(x) * (1 / pi) / x + 0);
}

// `function` takes no half floats.
Array in_floats(Array (*function)(const Array&), const ArrayLike& x) {
  const auto apply = [function](const ArrayLike& given) {
    const Array floats = given.array(prim::float_for(given));
    return prim::cast(function(prim::widen_half(floats)), floats.dtype());
  };
  return prim::keeping_digits(apply, x);
}

}  // namespace

Array i0(const ArrayLike& x) {
  const auto scope = scope_of::i0(x);
  if (is_complex(prim::dtype_of(x))) refuse_opaque(prim::dtype_of(x));
  return in_floats(bessel_i0, x);
}

Array sinc(const ArrayLike& x) {
  const auto scope = scope_of::sinc(x);
  return in_floats(cardinal_sine, x);
}

}  // namespace weft

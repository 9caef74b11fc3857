#include "weft/ops/math/trigonometric.h"

#include "weft/ops/common/ufunc.h"

namespace weft {
namespace {

using namespace detail;
using enum ScalarOp;

auto scaled_by(double factor) {
  return [factor](const ArrayLike& x, std::optional<DType> dtype) {
    const Array angle = operand_for(kCbrt, x, dtype);  // Any real float.
    return prim::cast(prim::widen_half(angle) * factor, angle.dtype());
  };
}

}  // namespace

WEFT_UNARY_UFUNC(sin, kSin)
WEFT_UNARY_UFUNC(cos, kCos)
WEFT_UNARY_UFUNC(tan, kTan)
WEFT_UNARY_UFUNC(arcsin, kArcsin)
WEFT_UNARY_UFUNC(arccos, kArccos)
WEFT_UNARY_UFUNC(arctan, kArctan)
WEFT_BINARY_UFUNC(arctan2, kArctan2)
WEFT_BINARY_UFUNC(hypot, kHypot)
WEFT_UNARY_UFUNC(sinh, kSinh)
WEFT_UNARY_UFUNC(cosh, kCosh)
WEFT_UNARY_UFUNC(tanh, kTanh)
WEFT_UNARY_UFUNC(arcsinh, kArcsinh)
WEFT_UNARY_UFUNC(arccosh, kArccosh)
WEFT_UNARY_UFUNC(arctanh, kArctanh)
WEFT_UNARY_UFUNC(deg2rad, scaled_by(pi / 180))
WEFT_UNARY_UFUNC(radians, scaled_by(pi / 180))
WEFT_UNARY_UFUNC(rad2deg, scaled_by(180 / pi))

WEFT_UNARY_UFUNC(asin, kArcsin)
WEFT_UNARY_UFUNC(acos, kArccos)
WEFT_UNARY_UFUNC(atan, kArctan)
WEFT_BINARY_UFUNC(atan2, kArctan2)
WEFT_UNARY_UFUNC(asinh, kArcsinh)
WEFT_UNARY_UFUNC(acosh, kArccosh)
WEFT_UNARY_UFUNC(atanh, kArctanh)
WEFT_UNARY_UFUNC(degrees, scaled_by(180 / pi))

}  // namespace weft

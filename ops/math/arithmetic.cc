#include "weft/ops/math/arithmetic.h"

#include <cmath>

#include "weft/ops/common/ufunc.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

namespace {

using namespace detail;
using enum ScalarOp;

// No step overflows unless the result does.
Array by_squaring(const Array& base, int exponent) {
  if (exponent == 1) return base;
  const Array root = by_squaring(base, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * base;
}

// The exponents that have an exact form, which is also several times faster than the general one.
std::optional<Array> simple_power(const Array& base, double exponent) {
  if (exponent == 1) return prim::detach(base);
  const bool is_few = exponent == std::trunc(exponent) && std::abs(exponent) < 64;
  if (is_complex(base.dtype()) && is_few && exponent < 0) return 1 / *simple_power(base, -exponent);
  const bool is_few_products = !is_float(base.dtype()) && is_few && exponent > 2;
  if (exponent == 2 || is_few_products) return by_squaring(base, static_cast<int>(exponent));
  // Of the floats, NumPy's float16 alone keeps pow's answers for the root of -0 and of -inf.
  if (!is_inexact(base.dtype()) || base.dtype() == float16) return none;
  if (exponent == 0.5) return sqrt(base);
  if (exponent == -1) return 1 / base;
  return none;
}

Array to_the_power(const ArrayLike& x1, const ArrayLike& x2, std::optional<DType> dtype) {
  const Scalar* exponent = x2.if_scalar();
  if (exponent == nullptr || exponent->kind() == Scalar::Kind::kComplex)
    return prim::map(kPower, x1, x2, dtype);
  const Array base = x1.array(prim::computing_dtype(kPower, {&x1, &x2}, dtype));
  if (auto simple = simple_power(base, exponent->as<double>())) return *std::move(simple);
  return prim::map(kPower, base, x2);
}

Array to_the_power_in_float64(const ArrayLike& x1, const ArrayLike& x2,
                              std::optional<DType> dtype) {
  const DType wide = is_complex(prim::promotion_of(x1, x2).result()) ? complex128 : float64;
  if (dtype && *dtype != wide) {
    throw DTypeError(message("cannot give a result of dtype {}, only of {}", *dtype, wide));
  }
  return to_the_power(x1, x2, wide);
}

Array unchanged(const ArrayLike& x, std::optional<DType> dtype) {
  return prim::detach(operand_for(kNegative, x, dtype));
}

Array float_magnitude(const ArrayLike& x, std::optional<DType> dtype) {
  return prim::map(kAbsolute, operand_for(kCbrt, x, dtype));
}

Array one_over(const ArrayLike& x, std::optional<DType> dtype) {
  const Array value = operand_for(kPower, x, dtype);
  if (is_inexact(value.dtype())) return 1 / value;
  return prim::cast(1 / prim::cast(value, float32), value.dtype());
}

Array times_itself(const ArrayLike& x, std::optional<DType> dtype) {
  const Array value = operand_for(kPower, x, dtype);
  return value * value;
}

Array least_common_multiple(const ArrayLike& x1, const ArrayLike& x2, std::optional<DType> dtype) {
  const auto [a, b] = operands_for(kGcd, x1, x2, dtype);
  // Unsigned, since the lowest signed value has no signed magnitude.
  const DType magnitude = integer_dtype(/*is_signed=*/false, a.dtype().itemsize());
  const Array m = prim::cast(absolute(prim::widen_checked(a)), magnitude);
  const Array n = prim::cast(absolute(prim::widen_checked(b)), magnitude);
  const Array factor = floor_divide(m, gcd(m, n));
  const DType room = prim::checks_overflow(a.dtype()) ? int64 : magnitude;
  return prim::narrow_checked(prim::cast(factor, room) * n, a.dtype());
}

}  // namespace

WEFT_BINARY_UFUNC(add, kAdd)
WEFT_BINARY_UFUNC(subtract, kSubtract)
WEFT_BINARY_UFUNC(multiply, kMultiply)
WEFT_BINARY_UFUNC(divide, kDivide)
WEFT_BINARY_UFUNC(true_divide, kDivide)
WEFT_BINARY_UFUNC(floor_divide, kFloorDivide)
WEFT_BINARY_UFUNC(remainder, kRemainder)
WEFT_BINARY_UFUNC(fmod, kFmod)
WEFT_BINARY_UFUNC(power, to_the_power)
WEFT_BINARY_UFUNC(float_power, to_the_power_in_float64)
WEFT_UNARY_UFUNC(negative, kNegative)
WEFT_UNARY_UFUNC(positive, unchanged)
WEFT_UNARY_UFUNC(absolute, kAbsolute)
WEFT_UNARY_UFUNC(abs, kAbsolute)
WEFT_UNARY_UFUNC(fabs, float_magnitude)
WEFT_UNARY_UFUNC(sign, kSign)
WEFT_BINARY_UFUNC(copysign, kCopysign)
WEFT_UNARY_UFUNC(reciprocal, one_over)
WEFT_UNARY_UFUNC(square, times_itself)
WEFT_UNARY_UFUNC(sqrt, kSqrt)
WEFT_UNARY_UFUNC(cbrt, kCbrt)
WEFT_BINARY_UFUNC(gcd, kGcd)
WEFT_BINARY_UFUNC(lcm, least_common_multiple)
WEFT_BINARY_UFUNC(mod, kRemainder)
WEFT_BINARY_UFUNC(pow, to_the_power)

DivMod divmod(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const auto scope = scope_of::divmod(x1, x2, options);
  return {floor_divide(x1, x2, options), remainder(x1, x2, options)};
}

}  // namespace weft

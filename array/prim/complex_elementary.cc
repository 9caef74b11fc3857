// The inverse functions and tanh follow W. Kahan, "Branch Cuts for Complex Elementary Functions",
// 1987.

#include "weft/array/prim/complex_elementary.h"

#include <cmath>
#include <numbers>
#include <vector>

#include "weft/array/prim/custom_rule.h"
#include "weft/array/prim/term.h"

namespace weft::detail::prim {
namespace {

using enum ScalarOp;
using std::numbers::ln2;

// Where a formula has to change its form, in the precision of `x`.
struct Range {
  explicit Range(const Term& x)
      : exponent(Array(x).dtype() == float32 ? 126 : 1022),
        digits(Array(x).dtype() == float32 ? 24 : 54) {}

  double huge() const { return std::ldexp(1.0, exponent); }
  double tiny() const { return std::ldexp(1.0, 2 - exponent); }
  // The largest argument that `exp` certainly takes.
  double steepest() const { return exponent * ln2; }

  int exponent;
  int digits;  // Rounded up to an even number.
};

Parts times_i(const Parts& z) { return {-z.im, z.re}; }
Parts over_i(const Parts& z) { return {z.im, -z.re}; }

// `growth(x) * factor` for a function that is e^|x| times `weight` far out, where it may overflow
// though the product does not. A zero factor wins.
Term grown(ScalarOp growth, double weight, const Term& x, const Term& factor) {
  const Term reach = growth == kExp ? x : abs(x);
  const Term is_far = reach > Range(x).steepest();
  const Term root = call(kExp, where(is_far, 0.5 * reach, x));
  const Term near = growth == kExp ? root : call(growth, x);
  const Term far = growth == kSinh ? copysign(weight * root, x) : weight * root;
  const Term size = where(is_far, far, near);
  const Term sign = growth == kSinh ? copysign(1, x) * factor : factor;
  return where(factor == 0, sign, size * factor * where(is_far, root, 1));
}

Parts exp(const Parts& z) {
  // An angle that has no value does not matter to a magnitude of zero.
  const Term y = where((z.re == -kInfinity) & !(abs(z.im) < kInfinity), 0, z.im);
  return {grown(kExp, 1, z.re, call(kCos, y)), grown(kExp, 1, z.re, call(kSin, y))};
}

Parts exp2(const Parts& z) {
  const Parts turn = exp({(z.re - call(kRint, z.re)) * ln2, z.im * ln2});
  const Term is_finite = abs(z.re) < kInfinity;
  const Parts limit = exp({z.re, z.im * ln2});
  // In two steps, since the whole power may overflow.
  const Term half = call(kFloor, 0.5 * call(kRint, z.re));
  const auto scaled = [&](const Term& x, const Term& otherwise) {
    const Term product = x * call(kExp2, half) * call(kExp2, call(kRint, z.re) - half);
    return where(is_finite, where(x == 0, x, product), otherwise);
  };
  return {scaled(turn.re, limit.re), scaled(turn.im, limit.im)};
}

Parts expm1(const Parts& z) {
  const Parts power = exp(z);
  const Term half = call(kSin, 0.5 * z.im);
  const Term near = call(kExpm1, z.re) * call(kCos, z.im) - 2 * half * half;
  return {where(abs(z.re) < 1, near, power.re - 1), power.im};
}

Parts sinh(const Parts& z) {
  return {grown(kSinh, 0.5, z.re, call(kCos, z.im)), grown(kCosh, 0.5, z.re, call(kSin, z.im))};
}

Parts cosh(const Parts& z) {
  return {grown(kCosh, 0.5, z.re, call(kCos, z.im)), grown(kSinh, 0.5, z.re, call(kSin, z.im))};
}

Parts tanh(const Parts& z) {
  constexpr double kSaturated = 20;
  const Term t = call(kTan, z.im);
  const Term s = call(kSinh, z.re);
  const Term secant_squared = 1 + t * t;
  const Term divisor = 1 + secant_squared * s * s;
  const Term is_far = abs(z.re) > kSaturated;
  const Term decay = call(kExp, -2 * abs(z.re));
  return {where(is_far, copysign(1, z.re), secant_squared * s * hypot(1, s) / divisor),
          where(is_far,
                where((abs(z.re) == kInfinity) & !is_number(t), 0, 4 * t / secant_squared * decay),
                t / divisor)};
}

// The power of two that brings a huge or a tiny number to where its magnitude has all its digits.
Term rescaling_exponent(const Parts& z) {
  const Range range(z.re);
  const Term larger = call(kMaximum, abs(z.re), abs(z.im));
  const Term down = constant(-2, Array(z.re).dtype(), Array(z.re).device());
  return where(larger > range.huge(), down, where(larger < range.tiny(), range.digits, 0 * down));
}

Term log_magnitude(const Parts& z) {
  const Term shift = rescaling_exponent(z);
  const Term scale = call(kExp2, shift);
  const Term length = hypot(z.re * scale, z.im * scale);
  const Term larger = call(kMaximum, abs(z.re), abs(z.im));
  const Term smaller = call(kMinimum, abs(z.re), abs(z.im));
  const Term near_one = 0.5 * call(kLog1p, (larger - 1) * (larger + 1) + smaller * smaller);
  return where((larger > 0.5) & (larger < 2), near_one, call(kLog, length) - shift * ln2);
}

Parts log(const Parts& z, double scale = 1) {
  return {log_magnitude(z) * scale, call(kArctan2, z.im, z.re) * scale};
}

Parts log1p(const Parts& z) {
  const Parts whole = log({1 + z.re, z.im});
  const Term near = 0.5 * call(kLog1p, z.re * (2 + z.re) + z.im * z.im);
  return {where(hypot(z.re, z.im) < 0.5, near, whole.re), whole.im};
}

Parts sqrt(const Parts& z) {
  const Term shift = rescaling_exponent(z);
  const Term scale = call(kExp2, shift);
  const Term x = z.re * scale;
  const Term larger =
      call(kSqrt, 0.5 * (abs(x) + hypot(x, z.im * scale))) * call(kExp2, -0.5 * shift);
  const Term is_vertical = abs(z.im) == kInfinity;
  const Term smaller = where(larger == 0, 0, abs(z.im) / (2 * larger));
  const Term is_left = z.re < 0;
  return {where(is_vertical, kInfinity, where(is_left, smaller, larger)),
          where(is_vertical, z.im, copysign(where(is_left, larger, smaller), z.im))};
}

// The roots in terms of which the inverse sines and cosines have no cancellation. Far out, where
// their products would overflow, those functions are logarithms.
struct SquareRoots {
  explicit SquareRoots(const Parts& z)
      : of_difference(sqrt({1 - z.re, -z.im})),
        of_sum(sqrt({1 + z.re, z.im})),
        is_far(hypot(z.re, z.im) > 0x1p60),
        height(copysign(
            where(is_far, log_magnitude(z) + ln2,
                  call(kArcsinh, of_difference.re * of_sum.im - of_difference.im * of_sum.re)),
            z.im)) {}

  Parts of_difference;
  Parts of_sum;
  Term is_far;
  Term height;  // The imaginary part of the inverse sine.
};

Parts arcsin(const Parts& z) {
  const auto [a, b, is_far, height] = SquareRoots(z);
  return {call(kArctan2, z.re, where(is_far, abs(z.im), a.re * b.re - a.im * b.im)), height};
}

Parts arccos(const Parts& z) {
  const auto [a, b, is_far, height] = SquareRoots(z);
  return {where(is_far, call(kArctan2, abs(z.im), z.re), 2 * call(kArctan2, a.re, b.re)), -height};
}

Parts arccosh(const Parts& z) {
  const Parts angle = arccos(z);
  return {abs(angle.im), copysign(angle.re, z.im)};
}

Parts arctanh(const Parts& z) {
  const Term x = abs(z.re);
  const Term gap = hypot(1 - x, z.im);
  const Term near_pole = 0.5 * (call(kLog, hypot(1 + x, z.im)) - call(kLog, gap));
  const Term elsewhere = where(gap == kInfinity, 0, 0.25 * call(kLog1p, x / gap * 4 / gap));
  const Term angle = where(gap > 0x1p60, copysign(std::numbers::pi, z.im),
                           call(kArctan2, 2 * z.im, (1 - x) * (1 + x) - z.im * z.im));
  return {copysign(where(gap < 0.25, near_pole, elsewhere), z.re), 0.5 * angle};
}

Parts value_of(ScalarOp op, const Parts& z) {
  switch (op) {
    case kSqrt:
      return sqrt(z);
    case kExp:
      return exp(z);
    case kExp2:
      return exp2(z);
    case kExpm1:
      return expm1(z);
    case kLog:
      return log(z);
    case kLog2:
      return log(z, std::numbers::log2e);
    case kLog10:
      return log(z, std::numbers::log10e);
    case kLog1p:
      return log1p(z);
    case kSin:
      return over_i(sinh(times_i(z)));
    case kCos:
      return cosh(times_i(z));
    case kTan:
      return over_i(tanh(times_i(z)));
    case kSinh:
      return sinh(z);
    case kCosh:
      return cosh(z);
    case kTanh:
      return tanh(z);
    case kArcsin:
      return arcsin(z);
    case kArccos:
      return arccos(z);
    case kArctan:
      return over_i(arctanh(times_i(z)));
    case kArcsinh:
      return over_i(arcsin(times_i(z)));
    case kArccosh:
      return arccosh(z);
    default:
      return arctanh(z);
  }
}

// The product of the roots of `1 - z` and `1 + z`, which is on the side of a cut that `z` is on.
Term both_roots(const Parts& z) {
  return call(kSqrt, Array(Parts(1 - z.re, -z.im))) * call(kSqrt, Array(Parts(1 + z.re, z.im)));
}

Term slope_of(ScalarOp op, const Array& at) {
  const Term z = at;
  const auto inverse_square = [](const Term& x) {
    const Term inverse = 1 / x;
    return where(abs(x) == kInfinity, 0, inverse * inverse);
  };
  switch (op) {
    case kSqrt:
      return 0.5 / call(kSqrt, z);
    case kExp:
    case kExpm1:
      return call(kExp, z);
    case kExp2:
      return ln2 * call(kExp2, z);
    case kLog:
      return 1 / z;
    case kLog2:
      return std::numbers::log2e / z;
    case kLog10:
      return std::numbers::log10e / z;
    case kLog1p:
      return 1 / (1 + z);
    case kSin:
      return call(kCos, z);
    case kCos:
      return -call(kSin, z);
    case kTan:
      return inverse_square(call(kCos, z));
    case kSinh:
      return call(kCosh, z);
    case kCosh:
      return call(kSinh, z);
    case kTanh:
      return inverse_square(call(kCosh, z));
    case kArcsin:
      return 1 / both_roots(Parts(at));
    case kArccos:
      return -1 / both_roots(Parts(at));
    case kArctan:
      return 1 / (1 + z * z);
    case kArcsinh:
      return 1 / both_roots(times_i(Parts(at)));
    case kArccosh: {
      const auto [x, y] = Parts(at);
      return 1 / (call(kSqrt, Array(Parts(x - 1, y))) * call(kSqrt, Array(Parts(x + 1, y))));
    }
    default:
      return 1 / ((1 - z) * (1 + z));
  }
}

}  // namespace

// The formulas have kinks that the functions lack, as on the real axis, so they get rules.
Array complex_elementary(ScalarOp op, const Array& z) {
  const Array value = value_of(op, Parts(stop_gradient(z)));
  const auto backward = [op](const Reversal& given) -> std::vector<Array> {
    return {map(kMultiply, given.cotangents[0], conjugate(slope_of(op, given.inputs[0])))};
  };
  const auto forward = [op](const Perturbation& given) -> std::vector<Array> {
    return {Term(given.tangents[0]) * slope_of(op, given.inputs[0])};
  };
  return with_rules({&value, 1}, {&z, 1}, {backward, forward}, {}, Author::kWeft)[0];
}

Array complex_power(const Array& base, const Array& exponent) {
  const Term z = base;
  const Term w = exponent;
  const Term is_zero = z == 0;
  const Term power = call(kExp, w * call(kLog, where(is_zero, 1, z)));
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const Term undefined = constant(Scalar::complex(nan, nan), base.dtype(), base.device());
  const Term of_zero = where(w == 1, z, where(Term(real(exponent)) > 0, 0, undefined));
  // The power is 1 there already, with its derivative, unless the base is not finite.
  const Term is_one = (w == 0) & (is_zero | !(abs(z) < kInfinity));
  return where(is_one, 1, where(is_zero, of_zero, power));
}

}  // namespace weft::detail::prim

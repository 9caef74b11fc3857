#include "weft/ops/special/gaussian.h"

#include <array>
#include <cmath>
#include <numbers>

#include "weft/array/prim.h"
#include "weft/ops/common/series.h"
#include "weft/ops/special/elementwise.h"

namespace weft::special {
namespace {

using detail::ByWidth;
using detail::call_special;
using detail::polynomial;
using detail::with_slope;
using detail::prim::map;
using detail::prim::select;
using enum detail::ScalarOp;
using std::numbers::inv_sqrtpi;
using std::numbers::ln2;
using std::numbers::sqrt2;

// (1 + 2 x) e^(x^2) erfc(x) as a function of (x - 4) / (x + 4), for x >= 0. The form is that of
// Shepherd and Laframboise (1981).
constexpr ByWidth kErfcx(
    std::array{1.2329952f, -0.1396211f, 0.015379769f, 0.068096176f, -0.101040944f, 0.0937402f,
               -0.06631904f, 0.03714046f, -0.016230391f, 0.0050822697f, -0.0007091328f,
               -0.00024843673f, 0.000114208175f},
    std::array{1.2329951186255526,     -0.1396211168405623,     0.015379652102610473,
               0.06809705425466908,    -0.10103906603586531,    0.0937328349990944,
               -0.06633036582031154,   0.03716751552655567,     -0.016197733981455194,
               0.005031970067657489,   -0.000757773707063825,   -0.00019925714661091188,
               0.00015062309720018628, -2.4397746422436416e-05, -1.1225101875659178e-05,
               5.706604414895734e-06,  2.9801353803031333e-07,  -8.210939042560568e-07,
               7.115337800585303e-08,  1.0633855618594884e-07,  -1.6371779763566967e-08,
               -1.234686604382353e-08, 1.5738283774192037e-09,  9.311744978232572e-10});

// erfinv(y) / y as a function of w - 2, where w = -log(1 - y^2) <= 4. That variable is Giles's
// (2011).
constexpr ByWidth kInverseCentre(
    std::array{1.3772153f, 0.24976817f, -0.0019681328f, -0.0016924617f, 0.0002159169f,
               7.870509e-06f, -4.8603883e-06f, 2.1583571e-07f, 6.537172e-08f},
    std::array{1.3772152115148184, 0.24976806887075015, -0.001968143541781632,
               -0.001692148369761081, 0.00021593778928152702, 7.581550331008828e-06,
               -4.874470706525698e-06, 3.1694297528392144e-07, 6.906216091011562e-08,
               -1.2896144572865845e-08, -2.563393500225632e-10, 2.939824235424226e-10,
               -2.122917511777252e-11, -4.355449674842557e-12, 8.436753031120145e-13,
               2.2792879394140687e-14, -1.9359469365902712e-14, 5.741276824171316e-16,
               2.5884910352444674e-16});

// e^(x^2) erfc(x), for x >= 0.
Array erfcx(const Array& x) { return polynomial(kErfcx, 1 - 8 / (x + 4)) * 0.5 / (x + 0.5); }

// e^(-rate x^2), for a rate of 1 or 1/2. The exponential would magnify the rounding of a square, so
// this splits off a part whose square is exact.
Array bell(const Array& x, double rate) {
  const Array near = map(kMaximum, map(kMinimum, x, 40), -40);
  const Array head = map(kRint, near * 64) * (1.0 / 64);
  return map(kExp, head * head * -rate) * map(kExp, (head - near) * (head + near) * rate);
}

// half erfc(sqrt(rate) x): the area of that bell above x, if `half` of it lies above zero.
Array area_above(const Array& x, double rate, double half) {
  const Array z = x * std::sqrt(rate);
  const Array size = map(kAbsolute, z);
  const Array tail = half * erfcx(size) * bell(x, rate);
  return select(size < 0.5, half - half * map(kErf, z), select(x < 0, 2 * half - tail, tail));
}

Array normal_density(const Array& x) { return bell(x, 0.5) * (inv_sqrtpi / sqrt2); }

// The derivative of `log_ndtr`.
Array inverse_mills_ratio(const Array& x) {
  const Array is_negative = x < 0;
  const Array scaled_tail = 0.5 * erfcx(select(is_negative, -x, x) * (1 / sqrt2));
  const Array height = bell(x, 0.5);
  return select(is_negative, 1 / scaled_tail, height / (1 - scaled_tail * height)) *
         (inv_sqrtpi / sqrt2);
}

// Solves log(erfc(x)) = -depth by Halley's method, for a depth of 4.6 or more. The first guess has
// two digits, and each step triples them.
Array erfc_root(const Array& depth) {
  const Array guess = map(kSqrt, depth - 0.5 * (map(kLog, depth) + std::log(pi)));
  Array x = guess;
  for (int steps = depth.dtype() == float64 ? 2 : 1; steps > 0; --steps) {
    const Array scaled = erfcx(x);
    const Array excess = depth - x * x + map(kLog, scaled);
    const Array newton = excess * scaled * (0.5 / inv_sqrtpi);
    x = x + newton / (1 + 0.5 * excess - newton * x);
  }
  // Far out the guess has every digit, and a step would be all rounding.
  return select(depth < 1e10, x, select(depth == inf, depth, guess));
}

// erfinv(y), given also log(1 - |y|), which has the digits that `y` loses near -1 and 1.
Array inverse_erf(const Array& y, const Array& log_gap) {
  const Array w = -log_gap - map(kLog1p, map(kAbsolute, y));
  return select(w < 4, y * polynomial(kInverseCentre, w - 2),
                map(kCopysign, erfc_root(-log_gap), y));
}

Array erfc_formula(const Array& x) {
  return with_slope([](const Array& at) { return area_above(at, 1, 1); },
                    [](const Array& at, const Array&) { return bell(at, 1) * (-2 * inv_sqrtpi); },
                    x);
}

Array erfinv_formula(const Array& y) {
  return with_slope(
      [](const Array& at) { return inverse_erf(at + 0, map(kLog1p, -map(kAbsolute, at))); },
      [](const Array&, const Array& x) { return map(kExp, x * x) * (0.5 / inv_sqrtpi); }, y);
}

Array ndtr_formula(const Array& x) {
  return with_slope([](const Array& at) { return area_above(-at, 0.5, 0.5); },
                    [](const Array& at, const Array&) { return normal_density(at); }, x);
}

Array ndtri_formula(const Array& p) {
  const auto value = [](const Array& at) {
    return sqrt2 * inverse_erf(2 * at - 1, map(kLog, 2 * map(kMinimum, at, 1 - at)));
  };
  return with_slope(value, [](const Array&, const Array& x) { return 1 / normal_density(x); }, p);
}

Array log_ndtr_formula(const Array& x) {
  const auto value = [](const Array& at) {
    const Array scaled_tail = 0.5 * erfcx(map(kAbsolute, at) * (1 / sqrt2));
    return select(at < 0, map(kLog, scaled_tail) - 0.5 * at * at,
                  map(kLog1p, -scaled_tail * bell(at, 0.5)));
  };
  return with_slope(
      value, [](const Array& at, const Array&) { return inverse_mills_ratio(at); }, x);
}

Array ndtri_exp_formula(const Array& y) {
  const auto value = [](const Array& at) {
    const Array log_tail = select(at < -ln2, at, map(kLog, -map(kExpm1, at)));
    return sqrt2 * inverse_erf(map(kExpm1, at + ln2), log_tail + ln2);
  };
  return with_slope(
      value, [](const Array&, const Array& x) { return 1 / inverse_mills_ratio(x); }, y);
}

}  // namespace

Array erfc(const ArrayLike& x, const UfuncOptions& options) {
  return call_special("erfc", erfc_formula, x, options);
}

Array erfinv(const ArrayLike& y, const UfuncOptions& options) {
  return call_special("erfinv", erfinv_formula, y, options);
}

Array ndtr(const ArrayLike& x, const UfuncOptions& options) {
  return call_special("ndtr", ndtr_formula, x, options);
}

Array ndtri(const ArrayLike& p, const UfuncOptions& options) {
  return call_special("ndtri", ndtri_formula, p, options);
}

Array log_ndtr(const ArrayLike& x, const UfuncOptions& options) {
  return call_special("log_ndtr", log_ndtr_formula, x, options);
}

Array ndtri_exp(const ArrayLike& y, const UfuncOptions& options) {
  return call_special("ndtri_exp", ndtri_exp_formula, y, options);
}

}  // namespace weft::special

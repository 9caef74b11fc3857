// Each function has a polynomial for one unit interval, which the recurrence gamma(x + 1) =
// x gamma(x) extends to about 3. From there on it has a polynomial in 1 / x^2. Negative arguments
// are reflected, by gamma(x) gamma(-x) = -pi / (x sin(pi x)).

#include "weft/ops/special/gamma.h"

#include <array>
#include <numbers>

#include "weft/array/prim.h"
#include "weft/ops/common/half_turns.h"
#include "weft/ops/common/series.h"
#include "weft/ops/special/elementwise.h"

namespace weft::special {
namespace {

using detail::ByWidth;
using detail::call_special;
using detail::polynomial;
using detail::sin_pi;
using detail::with_slope;
using detail::prim::map;
using detail::prim::select;
using enum detail::ScalarOp;

constexpr double kRootOfTwoPi = std::numbers::sqrt2 / std::numbers::inv_sqrtpi;
constexpr double kLogRootOfTwoPi = 0.9189385332046728;

// Where the polynomials in 1 / x^2 begin.
constexpr double kStirlingStart = 3.5;
constexpr double kDigammaTailStart = 3;

// gamma(x) has overflowed by here, and gamma(-x) vanished, but x^(x / 2) is finite.
constexpr ByWidth kGammaLimit(45.0, 200.0);

// The positive zero of digamma, in two parts.
constexpr ByWidth kRootHi(0x1.762d86p+0, 1.4616321449683622);
constexpr ByWidth kRootLo(1.243814993891891e-8, 9.549995429965698e-17);

// gammaln(2 + z) / z, for |z| <= 1/2.
constexpr ByWidth kNearTwo(
    std::array{0.42278433f, 0.32246703f, -0.06735327f, 0.020581631f, -0.007366345f, 0.0028788268f,
               -0.0013127687f, 0.0005703469f},
    std::array{0.42278433509846713, 0.32246703342411326, -0.0673523010531956, 0.020580808427780335,
               -0.007385551028937974, 0.002890510331036772, -0.0011927539009204018,
               0.0005096695153484373, -0.00022315497868931946, 9.945767440096764e-05,
               -4.492371708374659e-05, 2.0505584372896933e-05, -9.456338120610123e-06,
               4.3847319318293745e-06, -1.9741884532905586e-06, 9.199898075671394e-07,
               -5.812501250599261e-07, 2.7880013392491846e-07});

// x stirling_remainder(x), as a function of 1 / x^2.
constexpr ByWidth kStirling(std::array{0.08333333f, -0.002775877f, 0.0007290318f},
                            std::array{0.08333333333333318, -0.0027777777774644556,
                                       0.000793650687664644, -0.0005952241324964586,
                                       0.0008408126107174553, -0.001881022900702136,
                                       0.005528344795916124, -0.015643752458106744,
                                       0.026092298594688063});

// x digamma(x) / (x - root) as a function of x - 3/2, for x from 1 to 2.
constexpr ByWidth kDigammaNearRoot(
    std::array{1.4265838f, 0.3156153f, -0.06281418f, 0.017917741f, -0.0059121735f, 0.002242135f,
               -0.0008416098f},
    std::array{1.4265838140477494, 0.315614744109642, -0.06281369492029994, 0.017935099659936383,
               -0.005921836372887073, 0.002105524543924437, -0.0007808824170417541,
               0.00029713871374457984, -0.00011492335903043786, 4.492496651485557e-05,
               -1.7694381942824458e-05, 7.000860338724493e-06, -2.744973902632636e-06,
               1.0900237953547746e-06, -5.176351941024266e-07, 2.0863912486498956e-07});

// x^2 digamma_remainder(x), as a function of 1 / x^2.
constexpr ByWidth kDigammaTail(std::array{0.08333333f, -0.008331787f, 0.0038945524f, -0.002972512f},
                               std::array{0.08333333333333327, -0.008333333333165032,
                                          0.0039682538927482925, -0.004166653250255229,
                                          0.007574506157608577, -0.021022281985743747,
                                          0.08072084936997274, -0.37563404943327017,
                                          1.7601001661369016, -6.800831118353768,
                                          17.616725379885082, -21.87453459238162});

// x^3 (trigamma(x) - 1 / x - 1 / (2 x^2)), likewise.
constexpr ByWidth kTrigammaTail(std::array{0.16666661f, -0.033319186f, 0.02312852f, -0.022060778f},
                                std::array{0.16666666666666646, -0.03333333333266244,
                                           0.023809523455205497, -0.033333259003603656,
                                           0.0757493504287819, -0.25255992226232,
                                           1.1419536253907974, -6.314119451931406,
                                           36.734160377091136, -190.351453934293, 752.3462994336502,
                                           -1914.4637886241908, 2292.421978257892});

double for_dtype_of(const Array& x, const ByWidth<double, double>& number) {
  return x.dtype() == float64 ? number.for_double : number.for_float;
}

Array is_whole(const Array& x) { return map(kRint, x) == x; }
Array is_pole(const Array& x) { return is_whole(x) & (x <= 0); }

// gammaln(x) - ((x - 1/2) log(x) - x + log(2 pi) / 2), for x >= kStirlingStart.
Array stirling_remainder(const Array& x) {
  const Array inverse = 1 / x;
  return polynomial(kStirling, inverse * inverse) * inverse;
}

// log(x) - 1 / (2 x) - digamma(x), for x >= kDigammaTailStart.
Array digamma_remainder(const Array& x) {
  const Array inverse_square = 1 / (x * x);
  return polynomial(kDigammaTail, inverse_square) * inverse_square;
}

// For x from -1/2 to kStirlingStart, gamma(x) is exp(logarithm) divided by `factor` if x
// `is_below_two`, and else multiplied by it.
struct NearTwo {
  Array logarithm;
  Array factor;
  Array is_below_two;
};

NearTwo moved_near_two(const Array& x) {
  const Array nearest = map(kRint, x);
  const Array z = x - nearest;
  const Array is_below_two = nearest < 2;
  const Array factor =
      select(is_below_two, select(nearest == 0, x * (1 + x), x), select(nearest == 2, 1, x - 1));
  return {z * polynomial(kNearTwo, z), factor, is_below_two};
}

Array gamma_value(const Array& x) {
  const Array is_reflected = x < -0.5;
  const Array size = map(kMinimum, select(is_reflected, -x, x), for_dtype_of(x, kGammaLimit));
  const auto [logarithm, factor, is_below_two] = moved_near_two(size);
  const Array is_small = size < kStirlingStart;
  const Array growth = map(kExp, select(is_small, logarithm, stirling_remainder(size)));

  // gamma(size) is `first * second`, which may overflow where its reciprocal is still a subnormal.
  const Array second = select(is_small, 1, map(kPower, size, 0.5 * size - 0.25));
  const Array first = select(is_small, select(is_below_two, growth / factor, growth * factor),
                             kRootOfTwoPi * growth * map(kExp, -size) * second);
  const Array direct = first * second;
  const Array reflected = pi / (size * sin_pi(x) * first) / second;
  return select(is_whole(x), select(is_reflected, nan, map(kRint, direct)),
                select(is_reflected, reflected, direct));
}

Array gammaln_value(const Array& x) {
  const Array is_reflected = x < -0.5;
  const Array size = select(is_reflected, -x, x);
  const auto [logarithm, factor, is_below_two] = moved_near_two(size);
  const Array is_small = size < kStirlingStart;
  const Array log = map(kLog, map(kAbsolute, select(is_small, factor, size)));
  const Array direct =
      select(is_small, select(is_below_two, logarithm - log, logarithm + log),
             (size - 0.5) * (log - 1) + (stirling_remainder(size) + (kLogRootOfTwoPi - 0.5)));
  const Array reflected = map(kLog, pi / map(kAbsolute, size * sin_pi(x))) - direct;
  return select(is_reflected, select(is_whole(x), select(x == -inf, x, inf), reflected), direct);
}

Array digamma_value(const Array& x) {
  const Array is_reflected = x < 0;
  const Array size = select(is_reflected, 1 - x, x);
  const Array steps = map(kFloor, size) - 1;
  const Array moved = size - steps;
  const Array from_root = moved - for_dtype_of(x, kRootHi) - for_dtype_of(x, kRootLo);
  const Array near = from_root * polynomial(kDigammaNearRoot, moved - 1.5) / moved +
                     steps / select(steps < 0, size, moved);
  const Array far = map(kLog, size) - (0.5 / size + digamma_remainder(size));
  const Array direct = select(size < kDigammaTailStart, near, far);
  return select(is_reflected, select(is_whole(x), nan, direct - pi / detail::tan_pi(x)), direct);
}

// One smooth formula on each half axis, so that its own derivatives are accurate too.
Array trigamma(const Array& x) {
  const Array is_reflected = x < 0;
  const Array size = select(is_reflected, 1 - x, x);
  const Array inverse = 1 / (size + kDigammaTailStart);
  const Array square = inverse * inverse;
  Array direct = inverse + square * (0.5 + inverse * polynomial(kTrigammaTail, square));
  for (int step = 0; step < kDigammaTailStart; ++step) {
    const Array term = 1 / (size + step);
    direct = direct + term * term;
  }
  const Array cosecant = pi / sin_pi(x);
  return select(is_reflected, cosecant * cosecant - direct, direct);
}

// Where `b` is large, the terms of Stirling's formula that would cancel do so on paper.
Array ordered_betaln(const Array& a, const Array& b) {
  const Array sum = a + b;
  const Array share = a / sum;
  const Array log_sum = map(kLog, sum);
  const Array of_a = gammaln_value(a);
  const Array of_large_b =
      (b - 0.5) * map(kLog1p, -share) + (stirling_remainder(b) - stirling_remainder(sum));
  const Array of_large_a =
      (a - 0.5) * map(kLog, share) - 0.5 * log_sum + (stirling_remainder(a) + kLogRootOfTwoPi);
  const Array stirling =
      of_large_b + select(a < kStirlingStart, of_a + a * (1 - log_sum), of_large_a);
  return select(map(kMinimum, b, sum) < kStirlingStart,
                of_a + (gammaln_value(b) - gammaln_value(sum)), stirling);
}

Array betaln_value(const Array& a, const Array& b) {
  const Array low = map(kMinimum, a, b);
  const Array high = map(kMaximum, a, b);
  // Where the poles of gamma(low) and gamma(low + high) cancel, SciPy takes the limit, within
  // int32.
  const Array mirrored = 1 - low - high;
  const Array cancels =
      is_whole(low) & is_whole(high) & (high > 0) & (mirrored > 0) & (low > -0x1p31);
  const Array first = select(cancels, map(kMinimum, mirrored, high), low);
  const Array second = select(cancels, map(kMaximum, mirrored, high), high);
  const Array regular = select((second == inf) & (first < inf), select(first > 0, -second, second),
                               ordered_betaln(first, second));
  return select((is_pole(a) | is_pole(b)) & ~cancels, inf, regular);
}

Array digamma_formula(const Array& x) {
  return with_slope(digamma_value, [](const Array& at, const Array&) { return trigamma(at); }, x);
}

Array gamma_formula(const Array& x) {
  return with_slope(
      gamma_value, [](const Array& at, const Array& y) { return y * digamma_formula(at); }, x);
}

Array gammaln_formula(const Array& x) {
  return with_slope(
      gammaln_value, [](const Array& at, const Array&) { return digamma_formula(at); }, x);
}

// digamma(a) - digamma(a + b), whose terms cancel if `a` is much the larger.
Array betaln_slope(const Array& a, const Array& b) {
  const Array sum = a + b;
  const Array ratio = b / a;
  const Array far =
      digamma_remainder(sum) - digamma_remainder(a) - 0.5 * ratio / sum - map(kLog1p, ratio);
  return select((a < kDigammaTailStart) | (sum < kDigammaTailStart),
                digamma_formula(a) - digamma_formula(sum), far);
}

Array betaln_formula(const Array& a, const Array& b) {
  return detail::with_slopes(betaln_value, betaln_slope, a, b);
}

}  // namespace

Array gamma(const ArrayLike& x, const UfuncOptions& options) {
  return call_special("gamma", gamma_formula, x, options);
}

Array gammaln(const ArrayLike& x, const UfuncOptions& options) {
  return call_special("gammaln", gammaln_formula, x, options);
}

Array digamma(const ArrayLike& x, const UfuncOptions& options) {
  return call_special("digamma", digamma_formula, x, options);
}

Array betaln(const ArrayLike& a, const ArrayLike& b, const UfuncOptions& options) {
  return call_special("betaln", betaln_formula, a, b, options);
}

}  // namespace weft::special

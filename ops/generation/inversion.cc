// The distributions whose quantile function has a closed form.

#include <cstdint>
#include <numbers>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/require.h"
#include "weft/ops/generation/draw.h"
#include "weft/ops/generation/generated/scopes.h"
#include "weft/ops/generation/noise.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/special/gaussian.h"

namespace weft::random {

using detail::Draw;
using detail::FoldedUniform;
using detail::require;
using detail::required;
using detail::prim::map;
using detail::prim::select;
using enum detail::ScalarOp;
using std::numbers::sqrt2;

namespace {

constexpr char kNegativeScale[] = "scale must not be negative";

Array shifted_and_scaled(const Draw& draw, const Array& standard, const LocScaleOptions& options) {
  const Array loc = draw.real(options.loc);
  return draw.round(standard * draw.not_negative(options.scale, kNegativeScale) + loc);
}

// The x for which ndtr(x) = ndtr(lower) rest + ndtr(upper) share, however small those are.
Array quantile_in_lower_tail(const Array& lower, const Array& upper, const Array& share,
                             const Array& rest) {
  const Array top = special::log_ndtr(upper);
  const Array ratio = map(kExp, special::log_ndtr(lower) - top);
  return special::ndtri_exp(top + map(kLog, share + rest * ratio));
}

}  // namespace

Array Generator::exponential(const Ints& size, const ScaleOptions& options) {
  const auto scope = scope_of::exponential(size, options);
  const Draw draw(size, {&options.scale}, options.dtype);
  const Array scale = draw.not_negative(options.scale, kNegativeScale);
  return draw.round(noise(draw).exponential() * scale);
}

Array Generator::rayleigh(const Ints& size, const ScaleOptions& options) {
  const auto scope = scope_of::rayleigh(size, options);
  const Draw draw(size, {&options.scale}, options.dtype);
  const Array scale = draw.not_negative(options.scale, kNegativeScale);
  return draw.round(map(kSqrt, 2 * noise(draw).exponential()) * scale);
}

Array Generator::weibull(const Ints& size, const PowerLawOptions& options) {
  const auto scope = scope_of::weibull(size, options);
  const Draw draw(size, {&required(options.a, "a")}, options.dtype);
  const Array a = draw.not_negative(options.a, "a must not be negative");
  return draw.round(select(a == 0, 0, map(kPower, noise(draw).exponential(), 1 / a)));
}

Array Generator::pareto(const Ints& size, const PowerLawOptions& options) {
  const auto scope = scope_of::pareto(size, options);
  const Draw draw(size, {&required(options.a, "a")}, options.dtype);
  const Array a = draw.positive(options.a, "a must be positive");
  return draw.round(map(kExpm1, noise(draw).exponential() / a));
}

Array Generator::laplace(const Ints& size, const LocScaleOptions& options) {
  const auto scope = scope_of::laplace(size, options);
  const Draw draw(size, {&options.loc, &options.scale}, options.dtype);
  const FoldedUniform u = noise(draw).folded();
  return shifted_and_scaled(draw, u.signed_by_half(-map(kLog, 2 * u.tail)), options);
}

Array Generator::logistic(const Ints& size, const LocScaleOptions& options) {
  const auto scope = scope_of::logistic(size, options);
  const Draw draw(size, {&options.loc, &options.scale}, options.dtype);
  const FoldedUniform u = noise(draw).folded();
  return shifted_and_scaled(draw, u.signed_by_half(map(kLog, (1 - u.tail) / u.tail)), options);
}

Array Generator::gumbel(const Ints& size, const LocScaleOptions& options) {
  const auto scope = scope_of::gumbel(size, options);
  const Draw draw(size, {&options.loc, &options.scale}, options.dtype);
  return shifted_and_scaled(draw, -map(kLog, noise(draw).exponential()), options);
}

Array Generator::standard_cauchy(const Ints& size, const DTypeOptions& options) {
  const detail::OpScope scope("standard_cauchy");
  const Draw draw(size, {}, options.dtype.value_or(detail::default_float()));
  const FoldedUniform u = noise(draw).folded();
  return draw.round(u.signed_by_half(1 / map(kTan, pi * u.tail)));
}

Array Generator::triangular(const Ints& size, const TriangularOptions& options) {
  const auto scope = scope_of::triangular(size, options);
  const Draw draw(size,
                  {&required(options.left, "left"), &required(options.mode, "mode"),
                   &required(options.right, "right")},
                  options.dtype);
  const Array left = draw.real(options.left);
  const Array mode = draw.real(options.mode);
  const Array right = draw.real(options.right);
  const Array width = require(~((left > mode) | (mode > right) | (left == right)),
                              "needs left <= mode <= right, and left < right", right - left);
  const Array rise = (mode - left) / width;
  const Array fall = (right - mode) / width;
  const FoldedUniform u = noise(draw).folded();
  const Array is_rising = select(u.is_upper, u.tail > fall, u.tail < rise);
  const Array depth =
      width * map(kSqrt, select(is_rising, u.value() * rise, u.complement() * fall));
  return draw.round(select(is_rising, left + depth, right - depth));
}

// Near the median, `erf` keeps the most digits, and in either tail the logarithm of its area does.
Array Generator::truncated_normal(const Ints& size, const TruncatedNormalOptions& options) {
  const auto scope = scope_of::truncated_normal(size, options);
  const DType dtype = detail::float_dtype(
      {&required(options.lower, "lower"), &required(options.upper, "upper")}, options.dtype);
  // Far out, the whole sample lies within some thousand floats of a bound.
  const Draw draw(size, dtype == float64 ? dtype : detail::wide_float());
  const Array lower = draw.real(options.lower);
  const Array given = draw.real(options.upper);
  const Array upper = require(lower < given, "lower must be less than upper", given);
  const FoldedUniform u = noise(draw).folded();
  const Array share = u.value();
  const Array rest = u.complement();
  const Array y = map(kErf, lower / sqrt2) * rest + map(kErf, upper / sqrt2) * share;
  const Array is_mirrored = y > 0;
  const Array far =
      quantile_in_lower_tail(select(is_mirrored, -upper, lower), select(is_mirrored, -lower, upper),
                             select(is_mirrored, rest, share), select(is_mirrored, share, rest));
  const Array x =
      select(map(kAbsolute, y) < 0.5, sqrt2 * special::erfinv(y), select(is_mirrored, -far, far));
  return detail::prim::cast(select(x < lower, lower, select(x > upper, upper, x)), dtype);
}

Array Generator::bernoulli(const Ints& size, const BernoulliOptions& options) {
  const auto scope = scope_of::bernoulli(size, options);
  const Draw draw(size, {&options.p}, none);
  const Array p = draw.probability(options.p, "p must be from 0 to 1");
  const auto [tail, is_upper] = noise(draw).folded();
  return select(is_upper, tail > 1 - p, tail <= p);
}

Array Generator::geometric(const Ints& size, const GeometricOptions& options) {
  const auto scope = scope_of::geometric(size, options);
  const Draw draw(size, detail::wide_float());
  const Array given = draw.real(required(options.p, "p"));
  const Array p = require((given > 0) & (given <= 1), "p must be above 0, and at most 1", given);
  const Array failures = noise(draw).exponential() / -map(kLog1p, -p);
  return select(failures < 0x1p63, detail::prim::cast(failures, int64) + 1, INT64_MAX);
}

}  // namespace weft::random

// The gamma distribution, and those that are made of it.

#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/common/require.h"
#include "weft/ops/generation/draw.h"
#include "weft/ops/generation/generated/scopes.h"
#include "weft/ops/generation/noise.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/special/gamma.h"

namespace weft::random {

using detail::Draw;
using detail::Noise;
using detail::Reduction;
using detail::required;
using enum detail::ScalarOp;
namespace prim = detail::prim;
using prim::map;
using prim::select;

namespace {

// The method of Marsaglia and Tsang (2000), for a shape of 1 or more. Every element takes the same
// steps, so nothing waits for a device. At most 4.9% of the proposals are rejected, so a sixth one,
// taken untested after five were, is wrong for under 2 elements in 10^8.
Array marsaglia_tsang(const Array& shape, Noise& noise) {
  constexpr int kTests = 5;
  const Array d = shape - 1.0 / 3;
  const Array spread = 1 / (3 * map(kSqrt, d));
  Array chosen = spread * noise.normal();
  for (int test = 0; test < kTests; ++test) {
    const Array t = spread * noise.normal();
    const Array log_odds = d * (3 * detail::log1pmx(t) + t * t * (1.5 - t));
    chosen = select(map(kLog, noise.uniform()) < log_odds, t, chosen);
  }
  const Array root = map(kAbsolute, 1 + chosen);
  return d * root * root * root;
}

// How fast the quantile `x` moves with the shape. With the density f, that is the integral of
// (log t - digamma(shape)) f(t) / f(x) from x to either end. This takes the end on whose way the
// integrand keeps its sign, puts t = x e^s, and sums by the double exponential rule.
Array quantile_slope(const Array& shape, const Array& x) {
  constexpr int kNodes = 64;
  constexpr double kStep = 0.1;
  const Array node = prim::cast(prim::iota(kNodes, x.device()), x.dtype()) * kStep - 3;
  const Array decay = map(kExp, -node);
  const Array offset = map(kLog, x) - special::digamma(shape);
  const Array reach = 1 / (select(x < shape, shape - x, x - shape) + map(kSqrt, x));
  const auto column = [](const Array& a) { return prim::insert_axis(a, a.ndim()); };
  const Array s = column(select(offset < 0, -reach, reach)) * map(kExp, node - decay);
  const Array density = map(kExp, column(shape) * s - column(x) * map(kExpm1, s));
  const Array terms = (column(offset) + s) * density * s * (1 + decay);
  return x * kStep * prim::reduce(Reduction::kSum, terms, {x.ndim()});
}

// A gamma variate is `base * exp(exponent)`. For a small shape that underflows, where the ratios of
// several do not.
struct GammaVariate {
  Array base;
  Array exponent;

  Array value() const { return base * map(kExp, exponent); }
  Array relative_to(const Array& largest) const { return base * map(kExp, exponent - largest); }
};

// A shape below 1 is raised by 1, and a power of a uniform number makes up for that.
GammaVariate standard_gamma(const Array& shape, Noise& noise) {
  const Array is_small = shape < 1;
  const Array raised = select(is_small, shape + 1, shape);
  const Array x = marsaglia_tsang(prim::stop_gradient(raised), noise);
  // The derivative of the accepted proposal would be biased, since the test depends on the shape.
  const auto backward = [](const prim::Reversal& at) {
    return std::vector{at.cotangents[0] * quantile_slope(at.inputs[0], at.results[0])};
  };
  const Array input = prim::broadcast(raised, x.shape());
  // Any lower, and differences of exponents could be NaN.
  const double lowest = x.dtype() == float64 ? -0x1p1023 : -0x1p127;
  return {.base = prim::with_derivative({&x, 1}, {&input, 1}, backward)[0],
          .exponent = select(is_small, map(kMaximum, -noise.exponential() / shape, lowest), 0)};
}

}  // namespace

Array Generator::gamma(const Ints& size, const GammaOptions& options) {
  const auto scope = scope_of::gamma(size, options);
  const Draw draw(size, {&required(options.shape, "shape"), &options.scale}, options.dtype);
  const Array shape = draw.not_negative(options.shape, "shape must not be negative");
  const Array scale = draw.not_negative(options.scale, "scale must not be negative");
  Noise source = noise(draw);
  return draw.round(standard_gamma(shape, source).value() * scale);
}

Array Generator::chisquare(const Ints& size, const DegreesOfFreedomOptions& options) {
  const auto scope = scope_of::chisquare(size, options);
  const Draw draw(size, {&required(options.df, "df")}, options.dtype);
  const Array df = draw.positive(options.df, "df must be positive");
  Noise source = noise(draw);
  return draw.round(2 * standard_gamma(0.5 * df, source).value());
}

Array Generator::standard_t(const Ints& size, const DegreesOfFreedomOptions& options) {
  const auto scope = scope_of::standard_t(size, options);
  const Draw draw(size, {&required(options.df, "df")}, options.dtype);
  const Array shape = 0.5 * draw.positive(options.df, "df must be positive");
  Noise source = noise(draw);
  const auto [base, exponent] = standard_gamma(shape, source);
  return draw.round(source.normal() * map(kSqrt, shape / base) * map(kExp, -0.5 * exponent));
}

Array Generator::beta(const Ints& size, const BetaOptions& options) {
  const auto scope = scope_of::beta(size, options);
  const Draw draw(size, {&required(options.a, "a"), &required(options.b, "b")}, options.dtype);
  const Array a = draw.positive(options.a, "a must be positive");
  const Array b = draw.positive(options.b, "b must be positive");
  Noise source = noise(draw);
  const GammaVariate first = standard_gamma(a, source);
  const GammaVariate second = standard_gamma(b, source);
  const Array largest = prim::stop_gradient(map(kMaximum, first.exponent, second.exponent));
  const Array x = first.relative_to(largest);
  const Array y = second.relative_to(largest);
  // Near 1, the rounding of the sum would skip every other float.
  return draw.round(select(x < y, x / (x + y), 1 - y / (x + y)));
}

Array Generator::dirichlet(const Ints& size, const DirichletOptions& options) {
  const auto scope = scope_of::dirichlet(size, options);
  const Draw draw(size, {&required(options.alpha, "alpha")}, options.dtype);
  const Array given = draw.vectors(options.alpha, "alpha");
  const Array alpha = detail::require(~(given < 0), "alpha must not be negative", given);
  Noise source(bits(draw.shape_with(alpha.shape(-1))), draw.working());
  const GammaVariate variates = standard_gamma(alpha, source);
  const auto along_last = [](Reduction reduction, const Array& x) {
    return prim::reduce(reduction, x, {x.ndim() - 1}, /*keepdims=*/true);
  };
  const Array weights =
      variates.relative_to(along_last(Reduction::kMax, prim::stop_gradient(variates.exponent)));
  return draw.round(select(alpha == 0, 0, weights / along_last(Reduction::kSum, weights)));
}

}  // namespace weft::random

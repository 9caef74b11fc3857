// The Poisson, binomial and multinomial distributions. Every element takes the same steps, so
// nothing waits for a device. A count is an exact integer near the mean plus a float offset, so it
// may have more digits than the floats do.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <ranges>
#include <vector>

#include "weft/array/base/function_ref.h"
#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/require.h"
#include "weft/ops/generation/draw.h"
#include "weft/ops/generation/generated/scopes.h"
#include "weft/ops/generation/noise.h"
#include "weft/ops/generation/random.h"

namespace weft::random {

using detail::Draw;
using detail::FunctionRef;
using detail::Noise;
using detail::Reduction;
using detail::require;
using detail::required;
using enum detail::ScalarOp;
namespace prim = detail::prim;
using prim::map;
using prim::select;

namespace {

// The least mean for which the hats below are valid.
constexpr double kLargeMean = 10;

// Inverts the distribution function at `u`, given the probability of 0 and the ratio of that of
// k + 1 to that of k. With a mean below kLargeMean, the last step is passed 4 times in 10^11.
Array by_inversion(const Array& u, Array mass, FunctionRef<Array(int)> ratio) {
  constexpr int kSteps = 36;
  Array total = mass;
  Array count = prim::constant(0, u.dtype(), u.device());
  for (int k = 0; k < kSteps; ++k) {
    mass = mass * ratio(k);
    const Array next = total + mass;
    // Rounding may leave the total short of 1, so the search also ends where it stops growing.
    count = select(u > select(next > total, total, inf), k + 1, count);
    total = next;
  }
  return prim::cast(count, int64);
}

// The logarithm of the Poisson probability of k = mean + deviation, in terms that do not cancel.
// Stirling's formula for k! ends in Stieltjes's continued fraction, which serves down to k = 0.
Array log_poisson(const Array& mean, const Array& deviation) {
  const Array k = mean + deviation;
  const Array x = k + 1;
  const Array t = (deviation + 1) / mean;
  const Array remainder = (1.0 / 12) / (x + (1.0 / 30) / (x + (53.0 / 210) / (x + 0.5256 / x)));
  const Array cost = k * detail::log1pmx(t) + t * deviation + 0.5 * map(kLog, 2 * pi * x);
  return select(k > -0.5, -(cost + remainder), -inf);
}

// What Hörmann's transformed rejection (1993) needs to know of a distribution.
struct Hat {
  Array mean;
  Array spread;  // The standard deviation.
  Array skew;    // The third central moment, over the variance.
  Array a;       // The weight of the hat's tails.
  Array b;       // The width of its middle.
  double shift;  // Of its centre from the mean.
  Array log_height;
};

// Up to 29% of the proposals are rejected. An element that rejects all ten takes a normal number
// with the right skew, which is wrong for under 1 element in 10^7.
Array by_rejection(const Hat& hat, FunctionRef<Array(const Array& deviation)> log_mass,
                   Noise& noise) {
  constexpr int kTests = 10;
  const Array whole = map(kFloor, hat.mean);
  const Array fraction = hat.mean - whole;
  const Array z = noise.normal();
  Array chosen = map(kRint, fraction + hat.spread * z + hat.skew * (z * z - 1) / 6);
  for (int test = 0; test < kTests; ++test) {
    const detail::FoldedUniform u = noise.folded();
    const Array steepness = hat.a / u.tail;
    const Array distance = u.signed_by_half((2 * steepness + hat.b) * (0.5 - u.tail));
    const Array offset = map(kFloor, distance + (fraction + hat.shift));
    const Array level = map(kLog, noise.uniform() / (steepness / u.tail + hat.b)) + hat.log_height;
    chosen = select(level <= log_mass(offset - fraction), offset, chosen);
  }
  return map(kMaximum, prim::cast(whole, int64) + prim::cast(chosen, int64), 0);
}

// Each element takes the method that suits its mean. If that is a C++ number, only one is computed.
Array by_mean(const Array& mean, std::optional<double> known, FunctionRef<Array()> small,
              FunctionRef<Array()> large) {
  if (known) return *known < kLargeMean ? small() : large();
  return select(mean < kLargeMean, small(), large());
}

std::optional<double> if_number(const ArrayLike& x) {
  return x.if_scalar() != nullptr ? std::optional(x.if_scalar()->as<double>()) : std::nullopt;
}

Array poisson_counts(const Array& mean, std::optional<double> known_mean, Noise noise) {
  const Array u = noise.uniform();
  const auto small = [&] {
    return by_inversion(u, map(kExp, -mean), [&](int k) { return mean * (1.0 / (k + 1)); });
  };
  const auto large = [&] {
    const Array spread = map(kSqrt, mean);
    const Array b = 0.931 + 2.53 * spread;
    const Hat hat = {.mean = mean,
                     .spread = spread,
                     .skew = prim::constant(1, mean.dtype(), mean.device()),
                     .a = 0.02483 * b - 0.059,
                     .b = b,
                     .shift = 0.43,
                     .log_height = map(kLog, 1.1239 + 1.1328 / (b - 3.4))};
    return by_rejection(
        hat, [&](const Array& deviation) { return log_poisson(mean, deviation); }, noise);
  };
  return by_mean(mean, known_mean, small, large);
}

// The chances of success and of failure add up to 1. It counts whichever outcome is rarer.
Array binomial_counts(const Array& n, const Array& success, const Array& failure,
                      std::optional<double> known_mean, Noise noise) {
  const Array p = map(kMinimum, success, failure);
  const Array q = 1 - p;
  const Array trials = prim::cast(n, p.dtype());
  const Array mean = trials * p;
  const Array u = noise.uniform();
  const auto small = [&] {
    const Array ratio = p / q;
    return by_inversion(u, map(kExp, trials * map(kLog1p, -p)),
                        [&](int k) { return (trials - k) * ratio * (1.0 / (k + 1)); });
  };
  const auto large = [&] {
    // Up to a factor, it is the chance that two Poisson counts are k and n - k.
    const Array others = trials * q;
    const auto log_mass = [&](const Array& deviation) {
      return log_poisson(mean, deviation) + log_poisson(others, -deviation);
    };
    const Array spread = map(kSqrt, mean * q);
    const Array b = 1.15 + 2.53 * spread;
    const Array fraction = mean - map(kFloor, mean);
    const Array to_mode = map(kFloor, fraction + p) - fraction;
    const Hat hat = {.mean = mean,
                     .spread = spread,
                     .skew = q - p,
                     .a = 0.0248 * b + 0.01 * p - 0.0873,
                     .b = b,
                     .shift = 0.5,
                     .log_height = map(kLog, (2.83 + 5.1 / b) * spread) + log_mass(to_mode)};
    return map(kMinimum, by_rejection(hat, log_mass, noise), n);
  };
  const Array rarer = by_mean(mean, known_mean, small, large);
  return select(success <= failure, rarer, n - rarer);
}

Array trials_of(const OptionalArray& n, const Draw& draw) {
  const Array given = required(n, "n").array(int64);
  detail::check_broadcasts(given.shape(), draw.shape());
  return require(given >= 0, "n must not be negative", given);
}

// As in NumPy, the last outcome takes what the others leave, unless that is only their rounding.
// Outcomes that never happen then fill the axis up to a power of two.
Array leaf_probabilities(const OptionalArray& pvals, const Draw& draw) {
  const Array given = prim::stop_gradient(draw.vectors(required(pvals, "pvals"), "pvals"));
  const Array p = require((given >= 0) & (given <= 1), "pvals must be from 0 to 1", given);
  const int axis = p.ndim() - 1;
  const int64_t count = p.shape(axis);
  const Array head = prim::slice_axis(p, axis, 0, count - 1);
  const Array last = prim::slice_axis(p, axis, count - 1, count);
  const Array left = 1 - prim::reduce(Reduction::kSum, head, {axis}, /*keepdims=*/true);
  const double tolerance = detail::sum_tolerance(prim::float_for(pvals));
  const Array tail = require(left >= -tolerance, "pvals add up to more than 1",
                             select(map(kAbsolute, left - last) <= tolerance, last, left));
  Shape padding = p.shape();
  padding.back() = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(count))) - count;
  return prim::concatenate(std::array{head, map(kMaximum, tail, 0), zeros(padding, p.dtype())},
                           axis);
}

Array evens(const Array& x) { return x(ellipsis, slice(0, none, 2)); }
Array odds(const Array& x) { return x(ellipsis, slice(1, none, 2)); }

}  // namespace

Array Generator::poisson(const Ints& size, const PoissonOptions& options) {
  const auto scope = scope_of::poisson(size, options);
  const Draw draw(size, detail::wide_float());
  const Array given = prim::stop_gradient(draw.real(options.lam));
  const Array mean = require((given >= 0) & (given <= 9e18), "lam must be from 0 to 9e18", given);
  return poisson_counts(mean, if_number(options.lam), noise(draw));
}

Array Generator::binomial(const Ints& size, const BinomialOptions& options) {
  const auto scope = scope_of::binomial(size, options);
  const Draw draw(size, detail::wide_float());
  const Array n = trials_of(options.n, draw);
  const Array p =
      prim::stop_gradient(draw.probability(required(options.p, "p"), "p must be from 0 to 1"));
  const std::optional<double> trials = if_number(options.n);
  const std::optional<double> chance = if_number(options.p);
  std::optional<double> known_mean;
  if (trials && chance) known_mean = std::trunc(*trials) * std::min(*chance, 1 - *chance);
  return binomial_counts(n, p, 1 - p, known_mean, noise(draw));
}

// The outcomes are the leaves of a binary tree. Level by level, each node shares out its trials
// between its two children.
Array Generator::multinomial(const Ints& size, const MultinomialOptions& options) {
  const auto scope = scope_of::multinomial(size, options);
  const Draw draw(size, detail::wide_float());
  std::vector<Array> levels;
  for (Array p = leaf_probabilities(options.pvals, draw); p.shape(-1) > 1; p = evens(p) + odds(p)) {
    levels.push_back(p);
  }
  Array counts = prim::broadcast(trials_of(options.n, draw), draw.shape())(ellipsis, newaxis);
  for (const Array& p : std::views::reverse(levels)) {
    const Array total = evens(p) + odds(p);
    const Array divisor = select(total > 0, total, 1);
    const Array first = binomial_counts(counts, evens(p) / divisor, odds(p) / divisor, none,
                                        Noise(bits(counts.shape()), draw.working()));
    const std::array children = {first(ellipsis, newaxis), (counts - first)(ellipsis, newaxis)};
    counts =
        prim::reshape(prim::concatenate(children, counts.ndim()), draw.shape_with(p.shape(-1)));
  }
  const int64_t outcomes = options.pvals.array().shape(-1);
  return prim::copy(prim::slice_axis(counts, counts.ndim() - 1, 0, outcomes));
}

}  // namespace weft::random

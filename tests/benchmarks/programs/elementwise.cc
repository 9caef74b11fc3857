// Long elementwise programs with several results.

#include <numbers>

#include "weft/ops/generation/spacing.h"
#include "weft/ops/manipulation/where.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/exponential.h"
#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {
namespace {

Inputs options(Generator& rng, int64_t count) {
  return {rng.uniform(count, {.low = 50, .high = 150}),
          rng.uniform(count, {.low = 50, .high = 150}),
          rng.uniform(count, {.low = 0.25, .high = 5})};
}

Array normal_cdf(const Array& x) { return 0.5 + 0.5 * np::erf(x / std::numbers::sqrt2); }

// The prices of a call and a put, and the call's delta.
Results black_scholes(const Array& spot, const Array& strike, const Array& years) {
  constexpr double kRate = 0.02;
  constexpr double kVolatility = 0.3;
  const Array spread = kVolatility * np::sqrt(years);
  const Array d1 = (np::log(spot / strike) + kRate * years) / spread + 0.5 * spread;
  const Array discounted = strike * np::exp(-kRate * years);
  const Array delta = normal_cdf(d1);
  const Array call = spot * delta - discounted * normal_cdf(d1 - spread);
  return {call, call - spot + discounted, delta};
}

Inputs complex_plane(Generator&, int64_t height, int64_t width) {
  const Array plane = np::zeros({height, width});
  return {plane + np::linspace(-2.0, 0.7, width),
          plane + np::linspace(-1.2, 1.2, height)(slice(), newaxis)};
}

// The steps that each point takes to escape, and the squared radius that it reaches.
Results mandelbrot(const Array& re, const Array& im, int steps) {
  Array x = re;
  Array y = im;
  Array count = np::zeros(re.shape(), int32);
  for (int step = 0; step < steps; ++step) {
    const Array xx = x * x;
    const Array yy = y * y;
    const Array inside = xx + yy <= 4;
    y = np::where(inside, 2 * x * y + im, y);
    x = np::where(inside, xx - yy + re, x);
    count = count + inside;
  }
  return {count, x * x + y * y};
}

Inputs optimizer_state(Generator& rng, int64_t count) {
  return {rng.normal(count, {.scale = 0.05}), rng.normal(count, {.scale = 0.3}),
          rng.uniform(count, {.low = 0.01, .high = 0.02}), np::array(9.0), rng.normal(count)};
}

Results adam(const Array& weights, Array mean, Array square, Array step, const Array& gradient) {
  step = step + 1;
  mean = 0.9 * mean + 0.1 * gradient;
  square = 0.999 * square + 0.001 * gradient * gradient;
  const Array rate = 1e-3 / (1 - np::power(0.9, step));
  const Array scale = np::sqrt(square / (1 - np::power(0.999, step))) + 1e-8;
  return {weights - rate * mean / scale, mean, square, step};
}

}  // namespace

std::vector<Program> elementwise_programs() {
  return {program("black_scholes", options, black_scholes),
          program("mandelbrot", complex_plane, mandelbrot),
          with_state(4, program("adam", optimizer_state, adam))};
}

}  // namespace weft::benchmarks

// Small arrays in long loops.

#include <utility>

#include "weft/graph/grad.h"
#include "weft/graph/loops.h"
#include "weft/ops/generation/diagonal.h"
#include "weft/ops/linalg/solve.h"
#include "weft/ops/manipulation/join.h"
#include "weft/ops/manipulation/where.h"
#include "weft/ops/math/exponential.h"
#include "weft/ops/math/products.h"
#include "weft/ops/math/reduce.h"
#include "weft/ops/math/trigonometric.h"
#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {
namespace {

using Pair = std::pair<Array, Array>;

Inputs point(Generator& rng, int64_t dimensions) {
  return {rng.uniform(dimensions, {.low = 5, .high = 15})};
}

Array lorenz_slope(const Array& state) {
  const Array x = state(0);
  const Array y = state(1);
  const Array z = state(2);
  return np::stack({10 * (y - x), x * (28 - z) - y, x * y - 8.0 / 3 * z});
}

// By Runge-Kutta, for too short a time for chaos to part the twins.
Results lorenz(const Array& start, int steps) {
  constexpr double kDt = 0.004;
  const auto step = [&](const Array&, const Array& state) {
    const Array k1 = lorenz_slope(state);
    const Array k2 = lorenz_slope(state + kDt / 2 * k1);
    const Array k3 = lorenz_slope(state + kDt / 2 * k2);
    const Array k4 = lorenz_slope(state + kDt * k3);
    return state + kDt / 6 * (k1 + 2 * (k2 + k3) + k4);
  };
  return {np::fori_loop(0, steps, step, start)};
}

// The random numbers are inputs, so that the twins follow the same chain.
Inputs regression(Generator& rng, int64_t examples, int64_t features, int64_t draws) {
  return {rng.normal({examples, features}), rng.normal(features, {.scale = 0.3}),
          rng.normal({draws, features}), -np::log(rng.uniform(draws))};
}

// Hamiltonian Monte Carlo for a logistic regression. Each row of `x` has its label's sign.
Results hmc(const Array& x, const Array& start, const Array& momenta, const Array& slack,
            int steps) {
  constexpr double kDt = 0.15;
  const auto potential = [&](const Array& q) {
    return np::sum(np::log1p(np::exp(-np::matmul(x, q)))) + 0.5 * np::dot(q, q);
  };
  const auto energy = [&](const Array& q, const Array& p) {
    return potential(q) + 0.5 * np::dot(p, p);
  };
  const auto leapfrog = [&](const Array&, const Pair& state) {
    const Array q = state.first + kDt / 2 * state.second;
    const Array p = state.second - kDt * np::grad(potential)(q);
    return Pair(q + kDt / 2 * p, p);
  };
  const auto draw = [&](const Array& position, const Pair& noise) {
    const auto& [momentum, allowed] = noise;
    const auto [q, p] = np::fori_loop(0, steps, leapfrog, Pair(position, momentum));
    const Array next = np::where(energy(q, p) < energy(position, momentum) + allowed, q, position);
    return Pair(next, next);
  };
  return {np::scan(draw, start, Pair(momenta, slack)).second};
}

Inputs pendulums(Generator& rng, int64_t count) {
  return {rng.uniform(count, {.low = 1, .high = 4}), rng.uniform(count, {.high = 0.3}),
          rng.uniform(count, {.low = -1, .high = 1})};
}

// The gradient of the last angles' squares, by the constants of the equation.
Results pendulum_gradient(const Array& stiffness, const Array& damping, const Array& start,
                          int steps) {
  constexpr double kDt = 0.01;
  const auto loss = [&](const Array& k, const Array& c) {
    const auto step = [&](const Array&, const Pair& state) {
      const auto& [angle, speed] = state;
      const Array faster = speed - kDt * (k * np::sin(angle) + c * speed);
      return Pair(angle + kDt * faster, faster);
    };
    const Array angle = np::fori_loop(0, steps, step, Pair(start, np::zeros(start.shape()))).first;
    return np::sum(angle * angle);
  };
  const auto [by_stiffness, by_damping] = np::grad<0, 1>(loss)(stiffness, damping);
  return {by_stiffness, by_damping};
}

// The transition, the process noise, the sensor, its noise, and the readings.
Inputs tracking(Generator& rng, int64_t states, int64_t sensors, int64_t readings) {
  return {0.8 * np::eye(states) + rng.normal({states, states}, {.scale = 0.05}),
          np::diag(rng.uniform(states, {.low = 0.1, .high = 0.3})), rng.normal({sensors, states}),
          np::diag(rng.uniform(sensors, {.low = 0.3, .high = 0.6})),
          rng.normal({readings, sensors})};
}

// The filtered means, and each reading's negative log-likelihood but for a constant.
Results kalman(const Array& a, const Array& q, const Array& h, const Array& r,
               const Array& readings) {
  const auto step = [&](const Pair& belief, const Array& reading) {
    const Array mean = np::matmul(a, belief.first);
    const Array covariance = np::matmul(np::matmul(a, belief.second), a.T()) + q;
    const Array cross = np::matmul(covariance, h.T());
    const Array spread = np::matmul(h, cross) + r;
    const Array precision = np::linalg::inv(spread);
    const Array gain = np::matmul(cross, precision);
    const Array surprise = reading - np::matmul(h, mean);
    const Array filtered = mean + np::matmul(gain, surprise);
    const Array loss =
        np::dot(surprise, np::matmul(precision, surprise)) + np::log(np::linalg::det(spread));
    return std::pair(Pair(filtered, covariance - np::matmul(gain, np::matmul(h, covariance))),
                     Pair(filtered, 0.5 * loss));
  };
  const auto [means, losses] =
      np::scan(step, Pair(np::zeros(a.shape(0)), np::eye(a.shape(0))), readings).second;
  return {means, losses};
}

// The gradient of the total of those losses, by the transition and the two noises.
Results kalman_gradient(const Array& a, const Array& q, const Array& h, const Array& r,
                        const Array& readings) {
  const auto loss = [](const auto&... inputs) { return np::sum(kalman(inputs...)[1]); };
  const auto [by_a, by_q, by_r] = np::grad<0, 1, 3>(loss)(a, q, h, r, readings);
  return {by_a, by_q, by_r};
}

}  // namespace

std::vector<Program> small_loop_programs() {
  return {program("lorenz", point, lorenz), program("hmc", regression, hmc),
          program("pendulum_gradient", pendulums, pendulum_gradient),
          program("kalman", tracking, kalman),
          program("kalman_gradient", tracking, kalman_gradient)};
}

}  // namespace weft::benchmarks

// Small arrays in long loops.

#include "weft/graph/grad.h"
#include "weft/ops/manipulation/join.h"
#include "weft/ops/manipulation/where.h"
#include "weft/ops/math/exponential.h"
#include "weft/ops/math/products.h"
#include "weft/ops/math/reduce.h"
#include "weft/ops/math/trigonometric.h"
#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {
namespace {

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
Results lorenz(Array state, int steps) {
  constexpr double kDt = 0.004;
  for (int step = 0; step < steps; ++step) {
    const Array k1 = lorenz_slope(state);
    const Array k2 = lorenz_slope(state + kDt / 2 * k1);
    const Array k3 = lorenz_slope(state + kDt / 2 * k2);
    const Array k4 = lorenz_slope(state + kDt * k3);
    state = state + kDt / 6 * (k1 + 2 * (k2 + k3) + k4);
  }
  return {state};
}

// The random numbers are inputs, so that the twins follow the same chain.
Inputs regression(Generator& rng, int64_t examples, int64_t features, int64_t draws) {
  return {rng.normal({examples, features}), rng.normal(features, {.scale = 0.3}),
          rng.normal({draws, features}), -np::log(rng.uniform(draws))};
}

// Hamiltonian Monte Carlo for a logistic regression. Each row of `x` has its label's sign.
Results hmc(const Array& x, Array position, const Array& momenta, const Array& slack, int steps) {
  constexpr double kDt = 0.15;
  const auto potential = [&](const Array& q) {
    return np::sum(np::log1p(np::exp(-np::matmul(x, q)))) + 0.5 * np::dot(q, q);
  };
  const auto energy = [&](const Array& q, const Array& p) {
    return potential(q) + 0.5 * np::dot(p, p);
  };
  const auto slope = np::grad(potential);
  std::vector<Array> samples;
  for (int64_t draw = 0; draw < momenta.shape(0); ++draw) {
    Array q = position;
    Array p = momenta(draw);
    const Array limit = energy(q, p) + slack(draw);
    for (int step = 0; step < steps; ++step) {
      q = q + kDt / 2 * p;
      p = p - kDt * slope(q);
      q = q + kDt / 2 * p;
    }
    position = np::where(energy(q, p) < limit, q, position);
    samples.push_back(position);
  }
  return {np::stack(samples)};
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
    Array angle = start;
    Array speed = np::zeros(start.shape());
    for (int step = 0; step < steps; ++step) {
      speed = speed - kDt * (k * np::sin(angle) + c * speed);
      angle = angle + kDt * speed;
    }
    return np::sum(angle * angle);
  };
  const auto [by_stiffness, by_damping] = np::grad<0, 1>(loss)(stiffness, damping);
  return {by_stiffness, by_damping};
}

}  // namespace

std::vector<Program> small_loop_programs() {
  return {program("lorenz", point, lorenz), program("hmc", regression, hmc),
          program("pendulum_gradient", pendulums, pendulum_gradient)};
}

}  // namespace weft::benchmarks

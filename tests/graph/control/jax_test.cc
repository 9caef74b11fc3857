// A Kalman filter's gradient and a step of Hamiltonian Monte Carlo, against JAX in float64.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tuple>
#include <utility>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/cond.h"
#include "weft/graph/jit.h"
#include "weft/graph/loops.h"
#include "weft/graph/vmap.h"
#include "weft/ops/generation/diagonal.h"
#include "weft/ops/linalg/solve.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

// tools/bazel run //tests/graph/control:record_jax
// From JAX 0.9.0.
const std::vector<double> kKalmanLoss = {38.88710363464};
const std::vector<double> kByTransition = {
    19.5834312084,    3.811008282434,   0.6792262309362, -6.493533432942,
    -0.9984452478311, 3.115961481522,   -7.962907134988, 7.497888709812,
    8.397771475205,   -0.9269731753671, 7.43264342116,   -13.54273230879,
    2.41137405357,    1.908805506135,   0.3213630919778, 12.1330246902};
const std::vector<double> kByProcessNoise = {14.49414479049, 18.36677723961, 19.90483257584,
                                             9.547567502426};
const std::vector<double> kBySensorNoise = {9.295033307537, 6.528033549828};
const std::vector<double> kPositions = {0.05672201947443, 0.08133753237921, 1.55040171854,
                                        -0.4238613378317, 0.9861478922745,  1.016904320232,
                                        0.7313860956455,  0.8928064017629,  0.5536349335347};
const std::vector<double> kEnergyLost = {0.02949423260078, 0.4308078276217, -0.01783209825625};
const std::vector<double> kByStepSize = {25.79177130648, 15.17993157215, 0};

using Pair = std::pair<Array, Array>;

class JaxTest : public ::testing::Test {
  const ScopedContext context_{{.precision = Precision::numpy}};
};

void expect_near(const Array& actual, const std::vector<double>& expected) {
  EXPECT_THAT(actual.reshape(-1), IsCloseTo(expected, 1e-10));
}

Array pattern(double frequency, const Ints& shape) {
  const Array numbers = arange(1.0, zeros(shape).size() + 1);
  return cos(frequency * (numbers * numbers)).reshape(shape);
}

// The negative log-likelihood of 50 readings, but for a constant.
Array kalman_loss(const Array& transition, const Array& process_noise, const Array& sensor_noise) {
  const Array sensor = pattern(0.7, {2, 4});
  const auto step = [&](const Pair& belief, const Array& reading) {
    const Array mean = matmul(transition, belief.first);
    const Array covariance =
        matmul(matmul(transition, belief.second), transition.T()) + diag(process_noise);
    const Array spread = matmul(matmul(sensor, covariance), sensor.T()) + diag(sensor_noise);
    const Array surprise = reading - matmul(sensor, mean);
    const Array gain = linalg::solve(spread, matmul(sensor, covariance)).T();
    const Array loss = dot(surprise, linalg::solve(spread, surprise)) + log(linalg::det(spread));
    return std::pair(
        Pair(mean + matmul(gain, surprise), covariance - matmul(matmul(gain, spread), gain.T())),
        loss / 2);
  };
  return sum(scan(step, Pair(zeros(4), eye(4)), pattern(0.1, {50, 2})).second);
}

template <class ValueAndGradient>
void check_kalman(const ValueAndGradient& function) {
  const auto [loss, gradients] =
      function(0.8 * eye(4) + 0.1 * pattern(0.2, {4, 4}), arange(1.0, 5) / 10, ones(2) / 2);
  expect_near(loss, kKalmanLoss);
  expect_near(std::get<0>(gradients), kByTransition);
  expect_near(std::get<1>(gradients), kByProcessNoise);
  expect_near(std::get<2>(gradients), kBySensorNoise);
}

TEST_F(JaxTest, KalmanFilterHasTheSameGradient) {
  check_kalman(value_and_grad<0, 1, 2>(kalman_loss));
  check_kalman(jit(value_and_grad<0, 1, 2>(kalman_loss)));
}

// Of a logistic regression with a normal prior.
Array potential(const Array& q) {
  return sum(log1p(exp(-matmul(pattern(0.3, {20, 3}), q)))) + 0.5 * dot(q, q);
}

// The next position, and the energy that the proposal lost.
Pair hmc_step(const Array& position, const Array& momentum, const Array& dt, const Array& uniform) {
  const auto leapfrog = [&](const Array&, const Pair& state) {
    const Array p = state.second - dt / 2 * grad(potential)(state.first);
    const Array q = state.first + dt * p;
    return Pair(q, p - dt / 2 * grad(potential)(q));
  };
  const Pair end = fori_loop(0, 12, leapfrog, Pair(position, momentum));
  const Array lost = potential(position) + 0.5 * dot(momentum, momentum) - potential(end.first) -
                     0.5 * dot(end.second, end.second);
  return {cond(log(uniform) < lost, [&] { return end.first; }, [&] { return position; }), lost};
}

// The third chain rejects its proposal.
Pair chains(const Array& dt) {
  return vmap(hmc_step)(pattern(0.4, {3, 3}), pattern(0.9, {3, 3}), dt, array({0.5, 0.5, 0.99}));
}

TEST_F(JaxTest, HmcStepMovesEachChainToTheSamePlace) {
  const Array dt = array({0.1, 0.45, 0.3});
  for (const auto& [positions, lost] : {chains(dt), jit(chains)(dt)}) {
    expect_near(positions, kPositions);
    expect_near(lost, kEnergyLost);
  }
}

TEST_F(JaxTest, HmcStepHasTheSameGradientByItsStepSize) {
  const auto total = [](const Array& dt) { return sum(chains(dt).first); };
  expect_near(grad(total)(array({0.1, 0.45, 0.3})), kByStepSize);
}

}  // namespace
}  // namespace weft::testing

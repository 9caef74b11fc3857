// Samples the posterior of a linear regression's weights by Hamiltonian Monte Carlo. The sampler is
// written for one chain, as loops within loops. `vmap` runs all the chains at once, each with
// random numbers of its own.

#include <fmt/base.h>

#include <CLI/CLI.hpp>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include "weft/examples/program.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

constexpr int kLeapfrogSteps = 16;
constexpr int kWarmUpDraws = 500;
constexpr double kWantedAcceptance = 0.8;

struct Settings {
  std::string data;
  std::string out;
  double noise = 0.5;
  double prior = 10;
  int chains = 8;
  int draws = 2000;
};

struct Particle {
  np::Array position, momentum;
  auto fields() { return std::tie(position, momentum); }
};

struct Draw {
  np::Array position;
  np::Array acceptance;  // The probability with which its proposal was accepted.
  auto fields() { return std::tie(position, acceptance); }
};

class Sampler {
 public:
  // `potential` is the negative logarithm of the density, but for a constant. Its curvature at zero
  // gives each coordinate a mass, so that their units do not matter.
  Sampler(std::function<np::Array(const np::Array&)> potential, int64_t size)
      : potential_(std::move(potential)),
        mass_(np::diag(np::hessian(potential_)(np::zeros(size)))) {}

  // The draws of one chain, stacked.
  Draw chain(const np::Array& start, int draws) const {
    using Tuning = std::pair<np::Array, np::Array>;  // The position and the step size.
    const auto warm_up = [&](const np::Array& i, const Tuning& now) {
      const Draw next = draw(now.first, now.second);
      const np::Array change = (next.acceptance - kWantedAcceptance) / np::sqrt(i + 1);
      return Tuning(next.position, now.second * np::exp(change));
    };
    const Tuning tuned = np::fori_loop(0, kWarmUpDraws, warm_up, Tuning(start, np::array(0.1)));

    const auto keep = [&](const np::Array& position, auto) {
      const Draw next = draw(position, tuned.second);
      return std::pair(next.position, next);
    };
    return np::scan(keep, tuned.first, np::none, {.length = draws}).second;
  }

 private:
  np::Array energy(const Particle& p) const {
    return potential_(p.position) + 0.5 * np::sum(np::square(p.momentum) / mass_);
  }

  Draw draw(const np::Array& position, const np::Array& step_size) const {
    // Paths of one fixed length could return to where they began.
    const np::Array dt = step_size * (0.5 + np::rand({}));
    const auto leapfrog = [&](const np::Array&, const Particle& p) {
      const np::Array halfway = p.position + dt / 2 * p.momentum / mass_;
      const np::Array momentum = p.momentum - dt * np::grad(potential_)(halfway);
      return Particle{halfway + dt / 2 * momentum / mass_, momentum};
    };
    const Particle start{position, np::sqrt(mass_) * np::randn(position.shape())};
    const Particle end = np::fori_loop(0, kLeapfrogSteps, leapfrog, start);

    // A path that diverged has the energy NaN, which `fmax` turns into a rejection.
    const np::Array odds = np::fmax(np::exp(energy(start) - energy(end)), 0);
    return {np::where(np::rand({}) < odds, end.position, position), np::minimum(odds, 1)};
  }

  std::function<np::Array(const np::Array&)> potential_;
  np::Array mass_;
};

// Gelman and Rubin's statistic, of (chains, draws, weights). It is near 1 if the chains agree.
np::Array r_hat(const np::Array& samples) {
  const np::Array within = np::mean(np::var(samples, 1), 0);
  const np::Array between = np::var(np::mean(samples, 1), 0, {.ddof = 1});
  return np::sqrt(1 + between / within);
}

// Rows of a constant, two features and the target.
np::Array made_up_table(double noise) {
  const np::Array x = np::column_stack({np::ones(200), np::randn({200, 2})});
  fmt::println("true weights: 1.5 -2 0.5");
  return np::column_stack({x, np::matmul(x, np::array({1.5, -2.0, 0.5})) + noise * np::randn(200)});
}

void sample(const np::Array& table, const Settings& settings) {
  if (table.ndim() != 2 || table.shape(1) < 2 || !np::all(np::isfinite(table))) {
    throw std::runtime_error("expected rows of finite features and then a target");
  }
  const np::Array x = table(np::slice(), np::slice(-1));
  const np::Array y = table(np::slice(), -1);
  const auto potential = [&](const np::Array& w) {
    return 0.5 * (np::sum(np::square((np::matmul(x, w) - y) / settings.noise)) +
                  np::sum(np::square(w / settings.prior)));
  };
  const Sampler sampler(potential, x.shape(1));
  const auto chain = [&](const np::Array& start) { return sampler.chain(start, settings.draws); };
  const auto [samples, acceptance] = np::vmap(chain)(np::randn({settings.chains, x.shape(1)}));

  fmt::println("{} chains of {} draws, {:.0f}% accepted", settings.chains, settings.draws,
               100 * np::mean(acceptance).item<double>());
  const np::Array mean = np::mean(samples, {0, 1});
  const np::Array deviation = np::std(samples, {0, 1});
  const np::Array agreement = r_hat(samples);
  for (int64_t i = 0; i < x.shape(1); ++i) {
    fmt::println("weight {}: mean={:.5g} std={:.3g} r_hat={:.3f}", i, mean.item<double>(i),
                 deviation.item<double>(i), agreement.item<double>(i));
  }
  if (!np::all(agreement < 1.05)) {
    throw std::runtime_error("the chains disagree; take more draws, or centre the features");
  }
  if (!settings.out.empty()) np::save(settings.out, samples);
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app("Samples a Bayesian linear regression. Without --data, of a made-up table.",
               "bayesian_regression");
  app.option_defaults()->always_capture_default();
  Settings settings;
  app.add_option("--data", settings.data, "A table with rows of features and then a target");
  app.add_option("--out", settings.out, "A .npy file for the samples: (chains, draws, weights)");
  app.add_option("--noise", settings.noise, "The standard deviation of the targets' errors")
      ->check(CLI::PositiveNumber);
  app.add_option("--prior", settings.prior, "The standard deviation of each weight's prior")
      ->check(CLI::PositiveNumber);
  app.add_option("--chains", settings.chains, "The number of chains")->check(CLI::Range(2, 10'000));
  app.add_option("--draws", settings.draws, "The draws that each chain keeps")
      ->check(CLI::Range(10, 1'000'000));
  return examples::run_program(app, argc, argv, [&] {
    examples::return_to_users_directory();
    sample(settings.data.empty() ? made_up_table(settings.noise)
                                 : np::loadtxt(settings.data).astype(np::float32),
           settings);
  });
}

// Finds the rates in a predator-prey model from noisy counts of both, by gradient descent. The
// solver is a `scan` over the times, and the gradient comes from differentiating through it.

#include <fmt/base.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <stdexcept>
#include <string>

#include "weft/examples/predator_prey.h"
#include "weft/examples/program.h"
#include "weft/weft.h"

namespace np = weft;
namespace nn = weft::nn;

namespace {

constexpr int kSteps = 2000;
constexpr double kLearningRate = 0.05;

// The unknowns are logarithms, which keeps them positive. The first count is as noisy as the rest,
// so the start is fitted too.
class Ecosystem : public nn::Cell<Ecosystem> {
 public:
  explicit Ecosystem(const np::Array& first_count)
      : log_start_(parameter("log_start", np::log(first_count))) {}

  np::Array rates() const { return np::exp(log_rates_); }
  np::Array construct(const np::Array& times) const {
    return examples::populations(rates(), np::exp(log_start_), times);
  }

 private:
  np::Array& log_rates_ = parameter("log_rates", np::zeros(4));
  np::Array& log_start_;
};

void print_rates(const char* title, const np::Array& rates) {
  const auto r = rates.to_vector<double>();
  fmt::println("{}: a={:.3f} b={:.3f} c={:.3f} d={:.3f}", title, r[0], r[1], r[2], r[3]);
}

// Rows of time, prey and predators, counted with an error of 2%.
np::Array made_up_table() {
  const np::Array rates = np::array({1.3, 0.9, 0.8, 0.5});
  print_rates("true rates", rates);
  const np::Array times = np::linspace(0, 8, 41);
  const np::Array exact = examples::populations(rates, np::array({3.0, 1.0}), times);
  return np::column_stack({times, exact * np::exp(0.02 * np::randn(exact.shape()))});
}

void fit(const np::Array& table) {
  if (table.ndim() != 2 || table.shape(1) != 3 ||
      !np::all(table(np::slice(), np::slice(1, 3)) > 0)) {
    throw std::runtime_error("expected rows of a time and two positive counts");
  }
  const np::Array times = table(np::slice(), 0);
  const np::Array counts = table(np::slice(), np::slice(1, 3));
  Ecosystem model(counts(0));
  nn::Adam adam({.betas = {0.9, 0.99}});

  // One step of the solver and of its gradient is planned, however many rows the table has.
  const nn::TrainStep step(model, adam,
                           [&] { return nn::mse_loss(np::log(model(times)), np::log(counts)); });
  for (int i = 1; i <= kSteps; ++i) {
    adam.set_learning_rate(kLearningRate * (kSteps + 1 - i) / kSteps);
    const double loss = step().item<double>();
    if (!std::isfinite(loss)) {
      throw std::runtime_error("the solver diverged; choose units in which the rates are near one");
    }
    if (i % 200 == 0) fmt::println("step {:4}/{}  loss {:.5f}", i, kSteps, loss);
  }
  print_rates("fitted rates", model.rates());
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app("Fits the rates of a predator-prey model. Without --data, to made-up counts.",
               "ode_fit");
  std::string data;
  app.add_option("--data", data, "A table with rows of time, prey and predators");
  return examples::run_program(app, argc, argv, [&] {
    examples::return_to_users_directory();
    fit(data.empty() ? made_up_table() : np::loadtxt(data).astype(np::float32));
  });
}

// What the transforms cost: a gradient beside its value under `jit`, and planning by graph size.

#include <fmt/format.h>

#include <string_view>

#include "weft/examples/convnet_model.h"
#include "weft/examples/predator_prey.h"
#include "weft/tests/benchmarks/mlp.h"
#include "weft/tests/benchmarks/timing.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

using np::benchmarks::median_seconds;

template <class Value, class Both>
void compare(std::string_view name, const Value& value, const Both& both, const np::Array& x) {
  const auto replay_time = [&](const auto& function) {
    const auto planned = np::jit(function);
    planned(x);
    return 1e6 * median_seconds(0.02, [&] { planned(x); });
  };
  const double alone = replay_time(value);
  const double together = replay_time(both);
  fmt::println("| {} | {:.0f} | {:.0f} | {:.2f} |", name, alone, together, together / alone);
}

template <class Net>
void compare_classifier(std::string_view name, Net net, int64_t batch) {
  const np::Array labels = np::randint(0, 10, {batch});
  const auto loss = [&](const np::Array& x) {
    return np::nn::softmax_cross_entropy(net(x), labels);
  };
  compare(name, loss, np::nn::value_and_grad(net, loss), np::randn({batch, 784}));
}

// Each round is four nodes, one of which ends a kernel.
void time_planning(int nodes) {
  const auto function = [nodes](np::Array x) {
    for (int i = 0; i < nodes / 4; ++i) x = np::tanh(x - np::sum(x, 0, {.keepdims = true})) * x;
    return x;
  };
  const double time = 1e6 * median_seconds(0, [&] { np::jit(function)(np::ones({4, 4})); });
  fmt::println("| {} | {:.0f} | {:.2f} |", nodes, time, time / nodes);
}

}  // namespace

int main() {
  fmt::println(
      "| loss under jit | value, µs | value and gradient, µs | ratio |\n|---|--:|--:|--:|");
  compare_classifier("784-256-10 MLP, batch 128", np::benchmarks::Mlp(), 128);
  compare_classifier("convolutional network, batch 64", examples::ConvNet(28, 28, 10), 64);
  const auto misfit = [](const np::Array& rates) {
    return np::mean(np::square(
        examples::populations(rates, np::array({2.0, 1.0}), np::linspace(0, 10, 101)) - 1));
  };
  compare("differential equation, 100 steps", misfit, np::value_and_grad(misfit), np::ones(4));

  fmt::println("\n| nodes | first call: trace, plan and run, µs | µs a node |\n|--:|--:|--:|");
  for (const int nodes : {10'000, 100'000}) time_planning(nodes);
}

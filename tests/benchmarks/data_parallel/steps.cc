// Prints the seconds that a training step takes, with its batch shared among the ranks.

#include <chrono>
#include <iostream>

#include "weft/array/array.h"
#include "weft/examples/perceptron.h"
#include "weft/graph/distributed/world.h"
#include "weft/graph/nn/nn.h"
#include "weft/ops/generation/random.h"

namespace np = weft;

int main() {
  constexpr int kInputs = 3072;
  constexpr int kBatch = 2048;
  constexpr int kSteps = 10;

  const np::distributed::World world;
  examples::Perceptron net(kInputs, 10);
  np::nn::Adam adam;
  const auto loss = [&](const np::Array& x, const np::Array& labels) {
    return np::nn::softmax_cross_entropy(net(x), labels);
  };
  // A lone process pays for no communication.
  const np::nn::TrainStep step(net, adam, loss,
                               {.data_parallel = world.size() > 1 ? &world : nullptr});

  np::random::Generator rng(world.rank());
  const np::Array x = rng.normal({kBatch / world.size(), kInputs});
  const np::Array labels = rng.integers(0, 10, {kBatch / world.size()});
  step(x, labels);
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < kSteps; ++i) step(x, labels);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  if (world.rank() == 0) std::cout << elapsed.count() / kSteps << '\n';
}

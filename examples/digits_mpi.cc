// Trains the network of digits.cc on several processes: mpirun -n 4 digits_mpi

#include <cstdio>

#include "weft/examples/experiment.h"
#include "weft/examples/perceptron.h"
#include "weft/graph/distributed/world.h"
#include "weft/graph/nn/nn.h"

namespace np = weft;
namespace nn = weft::nn;

namespace {

constexpr int kBatchSize = 64;  // Of all ranks together.
constexpr double kLearningRate = 3e-3;

void train(const examples::Experiment& experiment) {
  const np::distributed::World world;
  // All ranks hold the same model, so one speaks and writes for them.
  const bool leads = world.rank() == 0;
  if (!leads && std::freopen("/dev/null", "w", stdout) == nullptr)
    throw np::IoError("no /dev/null");

  examples::Perceptron net(experiment.pixels(), experiment.classes());
  nn::Adam adam;
  const auto loss = [&](const np::Array& images, const np::Array& labels) {
    return nn::softmax_cross_entropy(net(images), labels);
  };
  const nn::TrainStep step(net, adam, loss, {.data_parallel = &world});

  // Shards may differ in length, and even be empty.
  const np::Slice shard = np::slice(world.rank(), np::none, world.size());
  const auto step_on_shard = [&](const np::Array& images, const np::Array& labels) {
    return step(images(shard), labels(shard));
  };

  const int epochs = experiment.epochs();
  const int done = experiment.resume(net, adam);
  if (world.broadcast(done).item<int>() != done) {
    throw np::IoError("the ranks see different checkpoints; give --out a folder that they share");
  }
  for (int epoch = done; epoch < epochs; ++epoch) {
    adam.set_learning_rate(kLearningRate * (epochs - epoch) / epochs);
    experiment.train_epoch(epoch, kBatchSize, step_on_shard);
    if (leads) experiment.save(epoch + 1, net, adam);
  }
  if (leads) experiment.finish(net);
}

}  // namespace

int main(int argc, char** argv) {
  return examples::run_experiment(argc, argv, {.program = "digits_mpi", .epochs = 20}, train);
}

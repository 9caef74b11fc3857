// Trains a multilayer perceptron to read handwritten digits.

#include "weft/examples/experiment.h"
#include "weft/examples/perceptron.h"
#include "weft/graph/nn/nn.h"

namespace np = weft;
namespace nn = weft::nn;

namespace {

constexpr int kBatchSize = 64;
constexpr double kLearningRate = 3e-3;

void train(const examples::Experiment& experiment) {
  examples::Perceptron net(experiment.pixels(), experiment.classes());
  nn::Adam adam;

  // The loss, its gradients and the update are planned once, at the first batch of each size.
  const nn::TrainStep step(net, adam, [&](const np::Array& images, const np::Array& labels) {
    return nn::softmax_cross_entropy(net(images), labels);
  });

  const int epochs = experiment.epochs();
  for (int epoch = experiment.resume(net, adam); epoch < epochs; ++epoch) {
    adam.set_learning_rate(kLearningRate * (epochs - epoch) / epochs);
    experiment.train_epoch(epoch, kBatchSize, step);
    experiment.save(epoch + 1, net, adam);
  }
  experiment.finish(net);
}

}  // namespace

int main(int argc, char** argv) {
  return examples::run_experiment(argc, argv, {.program = "digits", .epochs = 20}, train);
}

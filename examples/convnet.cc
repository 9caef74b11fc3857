// Trains a convolutional network to read handwritten digits. digits.cc explains the steps.

#include <cmath>
#include <stdexcept>

#include "weft/examples/convnet_model.h"
#include "weft/examples/experiment.h"
#include "weft/weft.h"

namespace np = weft;
namespace nn = weft::nn;

namespace {

constexpr int kBatchSize = 32;
constexpr double kLearningRate = 4e-3;

void train(const examples::Experiment& experiment) {
  const np::Shape shape = experiment.image_shape();
  if (shape.size() != 2 || shape[0] < 4 || shape[1] < 4) {
    throw std::runtime_error("the images must have shape (count, height, width), at least 4 by 4");
  }
  examples::ConvNet net(shape[0], shape[1], experiment.classes());
  nn::AdamW optimizer({.weight_decay = 0.05});
  const nn::TrainStep step(net, optimizer, [&](const np::Array& images, const np::Array& labels) {
    return nn::softmax_cross_entropy(net(images), labels);
  });

  const int epochs = experiment.epochs();
  for (int epoch = experiment.resume(net, optimizer); epoch < epochs; ++epoch) {
    optimizer.set_learning_rate(kLearningRate * (1 + std::cos(np::pi * epoch / epochs)) / 2);
    experiment.train_epoch(epoch, kBatchSize, step);
    experiment.save(epoch + 1, net, optimizer);
  }
  np::set_context({.mode = np::Mode::graph});  // Plans the network for the test images too.
  experiment.finish(net);
}

}  // namespace

int main(int argc, char** argv) {
  return examples::run_experiment(argc, argv, {.program = "convnet", .epochs = 6}, train);
}

// Trains a multilayer perceptron to read handwritten digits.

#include <cstdint>

#include "weft/examples/experiment.h"
#include "weft/graph/nn/nn.h"

namespace np = weft;
namespace nn = weft::nn;

namespace {

constexpr int kHiddenUnits = 256;
constexpr int kBatchSize = 64;
constexpr double kLearningRate = 3e-3;

// A cell owns its layers, and finds their parameters under the names given to `add`.
class Mlp : public nn::Cell<Mlp> {
 public:
  Mlp(int64_t pixels, int64_t classes)
      : hidden_(add<nn::Dense>("hidden", pixels, kHiddenUnits)),
        out_(add<nn::Dense>("out", kHiddenUnits, classes)) {}

  // A score for each image and class.
  np::Array construct(const np::Array& images) const {
    return out_(nn::relu(hidden_(images.reshape({images.shape(0), -1}))));
  }

 private:
  nn::Dense& hidden_;
  nn::Dense& out_;
};

void train(const examples::Experiment& experiment) {
  Mlp net(experiment.pixels(), experiment.classes());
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

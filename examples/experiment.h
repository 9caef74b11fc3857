#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "weft/array/array.h"
#include "weft/examples/dataset.h"
#include "weft/graph/nn/nn.h"

namespace examples {

struct Settings {
  std::string program;
  int epochs;
  uint64_t seed = 0;
  bool resume = false;
  std::string device = "cpu";
  std::filesystem::path out = ".";
};

// What training any image classifier involves besides the network: data, checkpoints and results.
class Experiment {
 public:
  // Takes images and their class indices, and gives the loss.
  using Step = std::function<weft::Array(const weft::Array&, const weft::Array&)>;

  // Seeds the generator from which layers draw their first weights.
  Experiment(Settings settings, const Dataset& training, const Dataset& test);

  weft::Shape image_shape() const { return images_(0).shape(); }
  int64_t pixels() const { return images_.size() / images_.shape(0); }
  int64_t classes() const { return classes_.size(); }
  int epochs() const { return settings_.epochs; }

  // Under --resume, loads the checkpoint if there is one. Gives the number of epochs done.
  int resume(auto& net, auto& optimizer) const {
    const std::optional<Checkpoint> checkpoint = read_checkpoint();
    if (!checkpoint) return 0;
    net.load_parameters(checkpoint->parameters);
    optimizer.load_state(checkpoint->optimizer);
    return checkpoint->epochs_done;
  }

  // Calls `step` on every batch, in an order that only the seed and `epoch` decide.
  void train_epoch(int epoch, int64_t batch_size, const Step& step) const;

  // Replaces the checkpoint, whole or not at all.
  void save(int epochs_done, const auto& net, const auto& optimizer) const {
    write_checkpoint({epochs_done, net.parameters(), optimizer.state()});
  }

  // Classifies the test images, writes the model and the predictions, and describes them.
  void finish(const auto& net) const { report(net.parameters(), std::cref(net)); }

 private:
  struct Checkpoint {
    int epochs_done;
    weft::nn::Parameters parameters;
    weft::nn::Parameters optimizer;
  };

  weft::Array normalized(const weft::Array& images) const;
  std::optional<Checkpoint> read_checkpoint() const;
  void write_checkpoint(const Checkpoint& checkpoint) const;
  void report(weft::nn::Parameters model,
              const std::function<weft::Array(const weft::Array&)>& logits) const;

  Settings settings_;
  weft::Array offset_;
  weft::Array scale_;
  weft::Array images_;
  weft::Array classes_;  // The distinct labels, in order.
  weft::Array targets_;  // For each image, the position of its label among those.
  Dataset test_;
  std::map<std::string, std::string> recipe_;  // All that decides the model.
};

// A classifier's `main`: changes `settings` as the flags say, reads the data, and calls `train`.
int run_experiment(int argc, char** argv, Settings settings,
                   const std::function<void(const Experiment&)>& train);

}  // namespace examples

// Trains a multilayer perceptron to read handwritten digits, with nothing but arrays and `grad`.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <tuple>

#include "weft/examples/dataset.h"
#include "weft/weft.h"

namespace np = weft;
using examples::Dataset;

namespace {

constexpr int kHiddenUnits = 256;
constexpr int kBatchSize = 64;
constexpr double kLearningRate = 3e-3;

// `fields()` makes a struct a tree of arrays, which `grad` and `tree_map` can look into.
struct Weights {
  auto fields() { return std::tie(w1, b1, w2, b2); }

  np::Array w1, b1, w2, b2;
};

Weights initial_weights(np::random::Generator& rng, int64_t pixels, int64_t classes) {
  return {rng.normal({pixels, kHiddenUnits}, {.scale = std::sqrt(2.0 / pixels)}),
          np::zeros(kHiddenUnits),
          rng.normal({kHiddenUnits, classes}, {.scale = std::sqrt(1.0 / kHiddenUnits)}),
          np::zeros(classes)};
}

// A score for each image and class.
np::Array logits(const Weights& w, const np::Array& images) {
  const np::Array hidden = np::maximum(np::matmul(images, w.w1) + w.b1, 0);
  return np::matmul(hidden, w.w2) + w.b2;
}

// The mean cross-entropy of the scores' softmax.
np::Array loss(const Weights& w, const np::Array& images, const np::Array& targets) {
  const np::Array scores = logits(w, images);
  const np::Array shifted = scores - np::max(scores, 1, {.keepdims = true});
  const np::Array of_target = shifted(np::arange(targets.size()), targets);
  return np::mean(np::log(np::sum(np::exp(shifted), 1)) - of_target);
}

// Adam (Kingma and Ba, 2015). weft fuses each of the three formulas into one pass over memory.
class Adam {
 public:
  explicit Adam(const Weights& w)
      : mean_(np::tree_map([](const np::Array& x) { return np::zeros(x.shape()); }, w)),
        square_(mean_) {}

  Weights step(const Weights& w, const Weights& gradient, double rate) {
    ++steps_;
    mean_ = np::tree_map([](auto m, auto g) { return 0.9 * m + 0.1 * g; }, mean_, gradient);
    square_ =
        np::tree_map([](auto v, auto g) { return 0.999 * v + 0.001 * g * g; }, square_, gradient);
    const double size = rate * std::sqrt(1 - std::pow(0.999, steps_)) / (1 - std::pow(0.9, steps_));
    return np::tree_map([&](auto x, auto m, auto v) { return x - size * m / (np::sqrt(v) + 1e-8); },
                        w, mean_, square_);
  }

 private:
  Weights mean_;
  Weights square_;
  int steps_ = 0;
};

Weights train(const np::Array& images, const np::Array& targets, int64_t classes, int epochs,
              uint64_t seed) {
  np::random::Generator rng(seed);
  Weights weights = initial_weights(rng, images.shape(1), classes);
  Adam adam(weights);
  const int64_t count = images.shape(0);
  for (int epoch = 0; epoch < epochs; ++epoch) {
    const double rate = kLearningRate * (epochs - epoch) / epochs;
    const np::Array order = rng.permutation(count);
    double total = 0;
    for (int64_t start = 0; start < count; start += kBatchSize) {
      const np::Array batch = order(np::slice(start, start + kBatchSize));
      const auto [value, gradient] =
          np::value_and_grad(loss)(weights, images(batch), targets(batch));
      weights = adam.step(weights, gradient, rate);
      total += value.item<double>() * batch.size();
    }
    fmt::println("epoch {:2}/{}  loss {:.4f}", epoch + 1, epochs, total / count);
    std::fflush(stdout);
  }
  return weights;
}

void run(const Dataset& training, const Dataset& test, int epochs, uint64_t seed,
         const std::filesystem::path& out) {
  if (test.images.shape(1) != training.images.shape(1)) {
    throw std::runtime_error(
        fmt::format("the training images have {} pixels, but the test images {}",
                    training.images.shape(1), test.images.shape(1)));
  }
  std::filesystem::create_directories(out);

  // Whatever their range, pixels reach the network with a mean of 0 and a deviation of 1.
  const np::Array offset = np::mean(training.images);
  const np::Array deviation = np::std(training.images);
  const np::Array scale = np::where(deviation > 0, deviation, 1);
  const auto inputs = [&](const Dataset& data) {
    return ((data.images - offset) / scale).astype(np::float32);
  };
  const auto [classes, targets] = np::unique_inverse(training.labels);

  const Weights w = train(inputs(training), targets, classes.size(), epochs, seed);
  const np::Array predictions = classes(np::argmax(logits(w, inputs(test)), 1));

  const np::Named model = {{"w1", w.w1},       {"b1", w.b1},     {"w2", w.w2},        {"b2", w.b2},
                           {"offset", offset}, {"scale", scale}, {"classes", classes}};
  np::savez(out / "model.npz", model);
  np::save(out / "predictions.npy", predictions);

  fmt::println("w1: {}\nb1: {}\nw2: {}\nb2: {}", np::summary(w.w1), np::summary(w.b1),
               np::summary(w.w2), np::summary(w.b2));
  fmt::println("accuracy: {:.2f}% on {} test images",
               100 * np::mean(predictions == test.labels).item<double>(), predictions.size());
  fmt::println("sha256: {}  {}", np::digest(model), (out / "model.npz").string());
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app("Trains a digit classifier. Without --data, on four fifths of the UCI digits.",
               "digits");
  std::string data;
  std::string test;
  std::string out = ".";
  int epochs = 20;
  uint64_t seed = 0;
  CLI::Option* given =
      app.add_option("--data", data, "An .npz of `images` and `labels` to train on");
  given->needs(app.add_option("--test", test, "An .npz of the same form to test on")->needs(given));
  app.add_option("--out", out, "Where to write model.npz and predictions.npy")
      ->capture_default_str();
  app.add_option("--epochs", epochs, "Passes over the training images")
      ->check(CLI::Range(0, 1'000'000))
      ->capture_default_str();
  app.add_option("--seed", seed, "Decides the first weights and the order of the images")
      ->capture_default_str();
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return fmt::format("digits: {}\n", error.what());
  });
  CLI11_PARSE(app, argc, argv);

  try {
    Dataset training;
    Dataset testing;
    if (!*given) std::tie(training, testing) = examples::uci_digits(argv[0]);
    examples::return_to_users_directory();
    if (*given)
      std::tie(training, testing) =
          std::pair(examples::load_dataset(data), examples::load_dataset(test));
    run(training, testing, epochs, seed, out);
  } catch (const std::exception& error) {
    fmt::println(stderr, "digits: {}", error.what());
    return 1;
  }
}

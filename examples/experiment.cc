#include "weft/examples/experiment.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#include "weft/examples/program.h"
#include "weft/graph/tree.h"
#include "weft/io/digest.h"
#include "weft/io/npy.h"
#include "weft/io/npz.h"
#include "weft/io/summary.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/logic/equality.h"
#include "weft/ops/manipulation/join.h"
#include "weft/ops/manipulation/unique.h"
#include "weft/ops/manipulation/where.h"
#include "weft/ops/math/reduce.h"
#include "weft/ops/math/statistics.h"

namespace np = weft;

namespace examples {
namespace {

constexpr char kCheckpoint[] = "checkpoint.npz";
constexpr int64_t kTestBatch = 250;

np::Array bytes_of(const std::string& text) {
  return np::array(std::vector<uint8_t>(text.begin(), text.end()));
}

// The members whose keys start with `prefix`, without it.
np::nn::Parameters members_under(const np::Npz& archive, const std::string& prefix) {
  np::nn::Parameters members;
  for (const std::string& key : archive.keys()) {
    if (key.starts_with(prefix)) members.emplace(key.substr(prefix.size()), archive[key]);
  }
  return members;
}

}  // namespace

Experiment::Experiment(Settings settings, const Dataset& training, const Dataset& test)
    : settings_(std::move(settings)), offset_(np::mean(training.images)) {
  const np::Array deviation = np::std(training.images);
  scale_ = np::where(deviation > 0, deviation, 1);
  images_ = normalized(training.images);
  if (test.images(0).size() != pixels()) {
    throw std::runtime_error(
        fmt::format("the training images have {} pixels, but the test images {}", pixels(),
                    test.images(0).size()));
  }
  test_ = {normalized(test.images), test.labels};
  const auto [classes, targets] = np::unique_inverse(training.labels);
  classes_ = classes;
  targets_ = targets;
  recipe_ = {{"program", settings_.program},
             {"--data", np::digest(images_, targets_)},
             {"--epochs", std::to_string(settings_.epochs)},
             {"--seed", std::to_string(settings_.seed)}};
  std::filesystem::create_directories(settings_.out);

  // The data were prepared on the CPU, which always has float64. All else is made on the device.
  const np::Device device = np::Device::named(settings_.device);
  for (np::Array* array : {&images_, &targets_, &test_.images}) *array = array->to(device);
  np::set_context({.device = device});
  np::random::seed(settings_.seed);
}

// Whatever their range, pixels reach the network with a mean of 0 and a deviation of 1.
np::Array Experiment::normalized(const np::Array& images) const {
  return ((images - offset_) / scale_).astype(np::float32);
}

void Experiment::train_epoch(int epoch, int64_t batch_size, const Step& step) const {
  const int64_t count = targets_.size();
  const uint64_t seed = settings_.seed ^ (static_cast<uint64_t>(epoch + 1) << 32);
  const np::Array order = np::random::Generator(seed).permutation(count);
  double total = 0;
  for (int64_t start = 0; start < count; start += batch_size) {
    const np::Array batch = order(np::slice(start, start + batch_size));
    total += (step(images_(batch), targets_(batch)) * batch.size()).item<double>();
  }
  fmt::println("epoch {:2}/{}  loss {:.4f}", epoch + 1, epochs(),
               total / static_cast<double>(count));
  std::fflush(stdout);
}

std::optional<Experiment::Checkpoint> Experiment::read_checkpoint() const {
  const std::filesystem::path path = settings_.out / kCheckpoint;
  if (!settings_.resume) return std::nullopt;
  if (!std::filesystem::exists(path)) {
    fmt::println("there is no {} yet, so training starts afresh", path.string());
    return std::nullopt;
  }
  const np::Npz archive = np::load_npz(path);
  for (const auto& [name, text] : recipe_) {
    if (!np::array_equal(archive["recipe." + name], bytes_of(text))) {
      throw std::runtime_error(fmt::format(
          "{} is from a run with another {}; repeat that run's flags, or leave out --resume",
          path.string(), name));
    }
  }
  const int done = archive["progress.epochs"].item<int>();
  fmt::println("resuming after epoch {}", done);
  return Checkpoint{done, members_under(archive, "model."), members_under(archive, "optimizer.")};
}

void Experiment::write_checkpoint(const Checkpoint& checkpoint) const {
  std::map<std::string, np::nn::Parameters> parts = {
      {"model", checkpoint.parameters},
      {"optimizer", checkpoint.optimizer},
      {"progress", {{"epochs", np::array(checkpoint.epochs_done)}}}};
  for (const auto& [name, text] : recipe_) parts["recipe"][name] = bytes_of(text);
  np::savez(settings_.out / kCheckpoint, np::flatten_tree(parts));
}

void Experiment::report(np::nn::Parameters model,
                        const std::function<np::Array(const np::Array&)>& logits) const {
  std::vector<np::Array> choices;
  for (int64_t start = 0; start < test_.labels.size(); start += kTestBatch) {
    const np::Array batch = test_.images(np::slice(start, start + kTestBatch));
    choices.push_back(np::argmax(logits(batch), 1));
  }
  const np::Array predictions = classes_(np::concatenate(choices).to(np::Device::cpu()));
  for (const auto& [name, value] : model) fmt::println("{}: {}", name, np::summary(value));

  model.insert({{"offset", offset_}, {"scale", scale_}, {"classes", classes_}});
  const std::filesystem::path path = settings_.out / "model.npz";
  np::savez(path, model);
  np::save(settings_.out / "predictions.npy", predictions);
  fmt::println("accuracy: {:.2f}% on {} test images",
               100 * np::mean(predictions == test_.labels).item<double>(), predictions.size());
  fmt::println("sha256: {}  {}", np::digest(model), path.string());
}

int run_experiment(int argc, char** argv, Settings settings,
                   const std::function<void(const Experiment&)>& train) {
  CLI::App app("Trains a digit classifier. Without --data, on four fifths of the UCI digits.",
               settings.program);
  std::string data;
  std::string test;
  CLI::Option* given =
      app.add_option("--data", data, "An .npz of `images` and `labels` to train on");
  given->needs(app.add_option("--test", test, "An .npz of the same form to test on")->needs(given));
  app.add_option("--out", settings.out,
                 "Where to write model.npz, predictions.npy and checkpoint.npz")
      ->capture_default_str();
  app.add_option("--epochs", settings.epochs, "Passes over the training images")
      ->check(CLI::Range(0, 1'000'000))
      ->capture_default_str();
  app.add_option("--seed", settings.seed, "Decides the first weights and the order of the images")
      ->capture_default_str();
  app.add_option("--device", settings.device, "Where to train: cpu or gpu")->capture_default_str();
  app.add_flag("--resume", settings.resume,
               "Go on from the checkpoint of a run with the same flags");

  return run_program(app, argc, argv, [&] {
    std::pair<Dataset, Dataset> sets;
    if (!*given) sets = uci_digits(argv[0]);
    return_to_users_directory();
    if (*given) sets = {load_dataset(data), load_dataset(test)};
    train(Experiment(settings, sets.first, sets.second));
  });
}

}  // namespace examples

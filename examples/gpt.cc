// Trains a small transformer on the bytes of a text, and continues a text or a list of token ids
// with that model or with any checkpoint in Llama's layout.

#include <fmt/base.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <functional>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include "weft/examples/llama_files.h"
#include "weft/examples/program.h"
#include "weft/weft.h"

namespace examples {
namespace {

constexpr LlamaConfig kSmallModel = {.vocab_size = 256,
                                     .hidden_size = 96,
                                     .intermediate_size = 256,
                                     .num_hidden_layers = 3,
                                     .num_attention_heads = 4,
                                     .num_key_value_heads = 2,
                                     .head_dim = 24,
                                     .max_position_embeddings = 128};
constexpr int kBatch = 16;
constexpr double kLearningRate = 4e-3;

struct Flags {
  std::string model = "gpt";
  std::string device = "cpu";
  uint64_t seed = 0;

  std::string text;
  int steps = 1000;

  std::string prompt = "\n";
  std::vector<int64_t> tokens;
  int count = 100;
  double temperature = 0.8;
  std::string logits;
};

np::Array read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  if (bytes.size() < 2) throw std::runtime_error(path + " has too little text to learn from");
  return np::array(bytes);
}

void train(Llama& model, const Flags& flags) {
  const np::Array text = read_text(flags.text);
  const int64_t length = std::min(model.config().max_position_embeddings, text.size() - 1);
  const auto loss = [&] {
    const np::Array starts = np::randint(0, text.size() - length, {kBatch, 1});
    const np::Array windows = text(starts + np::arange(length + 1));
    return nn::softmax_cross_entropy(model(windows(np::slice(), np::slice(-1))),
                                     windows(np::slice(), np::slice(1, np::none)));
  };
  nn::AdamW optimizer(
      {.weight_decay = 0.1, .groups = {{.names = "*norm.weight", .weight_decay = 0}}});
  const nn::TrainStep step(model, optimizer, loss, {.clip_norm = 1.0});
  const bool redraws = isatty(STDERR_FILENO) != 0;
  for (int done = 1; done <= flags.steps; ++done) {
    const double warmth = std::min(done / 20.0, 1.0);
    optimizer.set_learning_rate(kLearningRate * warmth * (1 - 0.9 * done / flags.steps));
    const np::Array value = step();
    const bool is_last = done == flags.steps;
    if (!is_last && done % (redraws ? 5 : 100) != 0) continue;
    fmt::print(stderr, "step {}/{}  loss {:.3f}{}", done, flags.steps, value.item<double>(),
               redraws && !is_last ? "\r" : "\n");
  }
}

// Calls `emit` with each token that follows `prompt`.
void generate(const Llama& model, const std::vector<int64_t>& prompt, const Flags& flags,
              const std::function<void(int64_t)>& emit) {
  const int64_t capacity = std::ssize(prompt) + flags.count;
  if (prompt.empty() || capacity > model.config().max_position_embeddings) {
    throw std::runtime_error("the prompt needs a token, and with --count it must fit the model's " +
                             std::to_string(model.config().max_position_embeddings) + " positions");
  }
  np::random::Generator rng(flags.seed);
  const auto step = np::jit([&](const np::Array& tokens, Caches caches) {
    const np::Array logits = model.decode(tokens, caches)(np::slice(-1, np::none));
    const np::Array next = flags.temperature == 0
                               ? np::argmax(logits, -1)
                               : rng.categorical(1, {.logits = logits / flags.temperature});
    return std::pair(next, std::move(caches));
  });
  std::pair state(np::array(prompt), model.empty_caches(capacity));
  if (!flags.logits.empty()) np::save(flags.logits, model(state.first));
  for (int made = 0; made < flags.count; ++made) {
    state = step(state.first, std::move(state.second));
    emit(state.first.item<int64_t>(0));
  }
}

void sample(const Llama& model, const Flags& flags) {
  if (!flags.tokens.empty()) {
    generate(model, flags.tokens, flags, [](int64_t token) { fmt::println("{}", token); });
    return;
  }
  if (model.config().vocab_size != kSmallModel.vocab_size) {
    throw std::runtime_error("this model's tokens are not bytes; give their ids with --tokens");
  }
  const std::vector<uint8_t> bytes(flags.prompt.begin(), flags.prompt.end());
  fmt::print("{}", flags.prompt);
  generate(model, {bytes.begin(), bytes.end()}, flags, [](int64_t token) {
    std::putchar(static_cast<int>(token));
    std::fflush(stdout);
  });
  std::putchar('\n');
}

void run(const Flags& flags) {
  return_to_users_directory();
  np::set_context({.device = flags.device == "gpu" ? np::Device::gpu() : np::Device::cpu()});
  np::random::seed(flags.seed);
  if (flags.text.empty()) return sample(load_llama(flags.model), flags);
  Llama model(kSmallModel);
  train(model, flags);
  save_llama(flags.model, model);
  fmt::println(stderr, "saved the model in {}", flags.model);
  sample(model, flags);
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  CLI::App app("Trains a small transformer on a text, or loads one, and samples from it.", "gpt");
  examples::Flags flags;
  app.add_option("--train", flags.text, "A text to train a new model on")->check(CLI::ExistingFile);
  app.add_option("--steps", flags.steps, "The steps of training")->check(CLI::PositiveNumber);
  app.add_option("--model", flags.model, "The folder of the checkpoint to write or to load");
  auto* prompt = app.add_option("--prompt", flags.prompt, "The text to continue");
  app.add_option("--tokens", flags.tokens, "Token ids to continue, such as 1,15,7")
      ->delimiter(',')
      ->excludes(prompt);
  app.add_option("--count", flags.count, "How many tokens to add")->check(CLI::NonNegativeNumber);
  app.add_option("--temperature", flags.temperature, "With 0, each token is the likeliest")
      ->check(CLI::NonNegativeNumber);
  app.add_option("--logits", flags.logits,
                 "An .npy file for the logits after each token of the prompt");
  app.add_option("--seed", flags.seed, "Decides the weights, the batches and the sample");
  app.add_option("--device", flags.device, "Where to compute")
      ->check(CLI::IsMember({"cpu", "gpu"}));
  return examples::run_program(app, argc, argv, [&] { examples::run(flags); });
}

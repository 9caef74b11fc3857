#include "weft/graph/nn/train.h"

#include <string>

#include "weft/array/prim.h"
#include "weft/graph/nn/support.h"
#include "weft/ops/common/norm.h"
#include "weft/ops/generation/random.h"

namespace weft::detail {
namespace {

constexpr char kModel[] = "model.";
constexpr char kOptimizer[] = "optimizer.";

std::string generator_key(size_t index) { return message("generator.{}", index); }

nn::Parameters under(const std::string& prefix, const nn::Parameters& all) {
  nn::Parameters part;
  for (const auto& [key, value] : all) {
    if (key.starts_with(prefix)) part.emplace(key.substr(prefix.size()), value);
  }
  return part;
}

Array length_of(const Array& x) {
  return norm_over(prim::widen_half(x), none, none, /*keepdims=*/false, nullptr);
}

}  // namespace

Trainer::Trainer(CellBase& cell, Optimizer& optimizer, const nn::TrainStepOptions& options)
    : cell_(cell), optimizer_(optimizer), options_(options) {
  const OpScope scope("TrainStep");
  if (options.clip_norm && !(*options.clip_norm > 0)) {
    throw ValueError(message("clip_norm must be positive, got {}", *options.clip_norm));
  }
  if (options.compute_dtype && *options.compute_dtype != bfloat16) {
    throw ValueError(
        message("compute_dtype must be bfloat16 or none, got {}", *options.compute_dtype));
  }
  options_.generators.insert(options_.generators.begin(), &global_generator());
  if (options.data_parallel != nullptr) DataParallel::copy_first(*options.data_parallel, cell_);
  optimizer_.prepare(cell_.parameters());
}

nn::Parameters Trainer::state() const {
  nn::Parameters all;
  for (const auto& [key, value] : cell_.state()) all.emplace(kModel + key, value);
  for (const auto& [key, value] : optimizer_.state()) all.emplace(kOptimizer + key, value);
  for (size_t i = 0; i < options_.generators.size(); ++i) {
    all.emplace(generator_key(i), options_.generators[i]->state());
  }
  return all;
}

void Trainer::load_state(const Named& named) {
  const OpScope scope("load_state");
  const nn::Parameters all = conform(named, state());
  cell_.load_state(under(kModel, all));
  optimizer_.load_state(under(kOptimizer, all));
  for (size_t i = 0; i < options_.generators.size(); ++i) {
    options_.generators[i]->load_state(all.at(generator_key(i)));
  }
}

void Trainer::descend(nn::Parameters gradients) const {
  if (options_.clip_norm && !gradients.empty()) {
    std::vector<Array> lengths;
    for (const auto& [name, gradient] : gradients)
      lengths.push_back(prim::ravel(length_of(gradient)));
    // The margin is PyTorch's.
    const Array excess = (length_of(prim::concatenate(lengths, 0)) + 1e-6) / *options_.clip_norm;
    const Array scale = 1 / prim::map(ScalarOp::kMaximum, excess, 1);
    for (auto& [name, gradient] : gradients) gradient = gradient * scale;
  }
  optimizer_.update(cell_, gradients);
}

}  // namespace weft::detail

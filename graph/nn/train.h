#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "weft/graph/grad.h"
#include "weft/graph/jit.h"
#include "weft/graph/nn/cell.h"
#include "weft/graph/nn/optimizers.h"
#include "weft/graph/nn/replicas.h"

namespace weft::random {

class Generator;

}  // namespace weft::random

// A loss is a function that calls a cell and returns a 0-d float array, or a `std::pair` of one and
// any extras. The cell, the optimizer and any world must outlive what is made of them here.
namespace weft::nn {

// A function with the arguments of `loss` that gives a pair: what `loss` returned, and its gradient
// by each parameter of `cell`, under the parameter's name. Assigning to one of those inside `loss`
// is a TraceError.
template <class Loss>
auto value_and_grad(detail::CellBase& cell, Loss loss) {
  return [&cell, loss = std::move(loss)](const auto&... arguments) {
    return weft::value_and_grad([&](const Parameters& tracked) {
      const detail::ParameterSwap swap(cell, tracked);
      auto value = loss(arguments...);
      swap.check_unassigned();
      return value;
    })(cell.parameters());
  };
}

struct TrainStepOptions {
  KeywordsOnly _ = KeywordsOnly();
  // A `distributed::World`, each of whose ranks makes this step and calls it on its own shard of
  // every batch. All start from the parameters of rank 0. The loss must be a mean over the first
  // axis of its first array, whose length then weighs the ranks' losses and gradients. In the loss,
  // each rank draws other random numbers, even from one seed.
  const Replicas* data_parallel = nullptr;
  // If the gradients, taken as one vector, are longer than this, they are scaled down to it.
  std::optional<double> clip_norm = none;
  // With `bfloat16`, the layers round the operands of their products to it. The parameters and
  // their updates stay float32.
  std::optional<DType> compute_dtype = none;
  // Generators of your own, such as one that draws the batches, for `state` to hold too.
  std::vector<random::Generator*> generators = {};
};

}  // namespace weft::nn

namespace weft::detail {

// All of a TrainStep that does not depend on its loss.
class Trainer {
 public:
  Trainer(CellBase& cell, Optimizer& optimizer, const nn::TrainStepOptions& options);

  nn::Parameters state() const;
  void load_state(const Named& named);
  void descend(nn::Parameters gradients) const;

  CellBase& cell() const { return cell_; }
  const nn::TrainStepOptions& options() const { return options_; }

 private:
  CellBase& cell_;
  Optimizer& optimizer_;
  nn::TrainStepOptions options_;
};

}  // namespace weft::detail

namespace weft::nn {

// The loss, its gradients and the update as one plan, in either mode. A step that throws leaves the
// cell, the optimizer and the generators as they were. `loss` follows the rules of `jit`.
template <class Loss>
class TrainStep {
 public:
  // `optimizer` is an `Sgd`, an `Adam` or an `AdamW`.
  template <class Net, std::derived_from<detail::Optimizer> Optimizer>
  TrainStep(Cell<Net>& cell, Optimizer& optimizer, Loss loss, const TrainStepOptions& options = {})
      : trainer_(cell, optimizer, options), loss_(std::move(loss)) {}

  // All that decides the steps to come: the cell's `state` under "model.", the optimizer's under
  // "optimizer.", and that of each generator. "generator.0" is the one that `random::seed`
  // restarts.
  Parameters state() const { return trainer_.state(); }

  // Resumes from what `state` returned. If that fails, nothing has changed.
  void load_state(const Named& named) { trainer_.load_state(named); }

  // Takes the arguments of `loss`, and gives what it returned before the update.
  template <class... Arguments>
  auto operator()(const Arguments&... arguments) const {
    const auto step = [this](const auto&... passed) {
      const Replicas* const replicas = trainer_.options().data_parallel;
      const detail::Autocast autocast(trainer_.cell(),
                                      trainer_.options().compute_dtype.has_value());
      const auto differentiated = nn::value_and_grad(trainer_.cell(), std::cref(loss_));
      auto [value, gradients] =
          detail::DataParallel::on_shard(replicas, [&] { return differentiated(passed...); });
      if (replicas != nullptr) {
        std::vector<Array> batch;
        (detail::append_leaves(passed, batch), ...);
        std::vector<Array> results = detail::leaves_of(value);
        detail::DataParallel::average(*replicas, batch, /*loss=*/results[0], gradients);
        value = detail::with_leaves(value, results);
      }
      trainer_.descend(std::move(gradients));
      return value;
    };
    return detail::call_jitted(*plans_, step, arguments...);
  }

 private:
  detail::Trainer trainer_;
  Loss loss_;
  std::shared_ptr<detail::PlanCache> plans_ = detail::make_plan_cache();
};

}  // namespace weft::nn

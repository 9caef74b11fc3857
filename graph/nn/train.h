#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "weft/graph/grad.h"
#include "weft/graph/jit.h"
#include "weft/graph/nn/cell.h"
#include "weft/graph/nn/optimizers.h"
#include "weft/graph/nn/replicas.h"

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
};

// The loss, its gradients and the update as one plan, in either mode. A step that throws leaves the
// cell, the optimizer and the generators as they were. `loss` follows the rules of `jit`.
template <class Loss>
class TrainStep {
 public:
  // `optimizer` is an `Sgd`, an `Adam` or an `AdamW`.
  template <class Net, std::derived_from<detail::Optimizer> Optimizer>
  TrainStep(Cell<Net>& cell, Optimizer& optimizer, Loss loss, const TrainStepOptions& options = {})
      : cell_(cell),
        optimizer_(optimizer),
        loss_(std::move(loss)),
        replicas_(options.data_parallel) {
    if (replicas_ != nullptr) detail::DataParallel::copy_first(*replicas_, cell_);
    optimizer_.prepare(cell_.parameters());
  }

  // Takes the arguments of `loss`, and gives what it returned before the update.
  template <class... Arguments>
  auto operator()(const Arguments&... arguments) const {
    const auto step = [this](const auto&... passed) {
      const auto differentiated = nn::value_and_grad(cell_, std::cref(loss_));
      auto [value, gradients] =
          detail::DataParallel::on_shard(replicas_, [&] { return differentiated(passed...); });
      if (replicas_ != nullptr) {
        std::vector<Array> batch;
        (detail::append_leaves(passed, batch), ...);
        std::vector<Array> results = detail::leaves_of(value);
        detail::DataParallel::average(*replicas_, batch, /*loss=*/results[0], gradients);
        value = detail::with_leaves(value, results);
      }
      optimizer_.update(cell_, gradients);
      return value;
    };
    return detail::call_jitted(*plans_, step, arguments...);
  }

 private:
  detail::CellBase& cell_;
  detail::Optimizer& optimizer_;
  Loss loss_;
  const Replicas* replicas_;
  std::shared_ptr<detail::PlanCache> plans_ = detail::make_plan_cache();
};

}  // namespace weft::nn

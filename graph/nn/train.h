#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "weft/graph/grad.h"
#include "weft/graph/jit.h"
#include "weft/graph/nn/cell.h"
#include "weft/graph/nn/optimizers.h"

// A loss is a function that calls a cell and returns a 0-d float array, or a `std::pair` of one and
// any extras. The cell and the optimizer must outlive what is made of them here.
namespace weft::nn {

// A function with the arguments of `loss` that gives a pair: what `loss` returned, and its gradient
// by each parameter of `cell`, under the parameter's name.
template <class Loss>
auto value_and_grad(detail::CellBase& cell, Loss loss) {
  return [&cell, loss = std::move(loss)](const auto&... arguments) {
    return weft::value_and_grad([&](const Parameters& tracked) {
      const detail::ParameterSwap swap(cell, tracked);
      return loss(arguments...);
    })(cell.parameters());
  };
}

// The loss, its gradients and the update as one plan, in either mode. A step that throws leaves the
// cell, the optimizer and the generators as they were. `loss` follows the rules of `jit`.
template <class Loss>
class TrainStep {
 public:
  TrainStep(detail::CellBase& cell, detail::Optimizer& optimizer, Loss loss)
      : cell_(cell), optimizer_(optimizer), loss_(std::move(loss)) {
    optimizer.prepare(cell.parameters());
  }

  // Takes the arguments of `loss`, and gives what it returned before the update.
  template <class... Arguments>
  auto operator()(const Arguments&... arguments) const {
    const auto step = [this](const auto&... passed) {
      auto [value, gradients] = nn::value_and_grad(cell_, std::cref(loss_))(passed...);
      optimizer_.update(cell_, gradients);
      return value;
    };
    return detail::call_jitted(*plans_, step, arguments...);
  }

 private:
  detail::CellBase& cell_;
  detail::Optimizer& optimizer_;
  Loss loss_;
  std::shared_ptr<detail::PlanCache> plans_ = detail::make_plan_cache();
};

}  // namespace weft::nn

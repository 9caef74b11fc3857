// Optimizers.

#include <memory>

#include "weft/graph/nn/optimizers.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/handle.h"
#include "weft/wasm/bridge/records.h"

namespace weft::detail::registry {
namespace {

using AnyOptimizer = std::shared_ptr<Optimizer>;
using Self = Handle<AnyOptimizer>;
using Given = OneOf<kRecord>;

constexpr auto kSgd = [](const Given& given) {
  nn::SgdOptions options;
  OptionReader("Sgd", given)
      .take("learning_rate", options.learning_rate)
      .take("momentum", options.momentum)
      .take("dampening", options.dampening)
      .take("weight_decay", options.weight_decay)
      .take("nesterov", options.nesterov)
      .finish();
  return hand_over_stateful<AnyOptimizer>(std::make_shared<nn::Sgd>(options));
};

template <class Adam, class Options>
uintptr_t make_adam(const char* name, const Given& given) {
  Options options;
  OptionReader(name, given)
      .take("learning_rate", options.learning_rate)
      .take("betas", options.betas)
      .take("eps", options.eps)
      .take("weight_decay", options.weight_decay)
      .finish();
  return hand_over_stateful<AnyOptimizer>(std::make_shared<Adam>(options));
}

constexpr auto kUpdate = [](Self self, const Named& named, const Named& gradients) -> OneOf<kList> {
  nn::Parameters parameters;
  for (const auto& [name, value] : named.entries()) parameters.emplace(name, value.array());
  return {entries_of(updated(*self->value, parameters, gradients))};
};

const Rows kRows([] {
  add_row("js.Sgd", kSgd, {"options"});
  add_row("js.Adam",
          [](const Given& given) { return make_adam<nn::Adam, nn::AdamOptions>("Adam", given); },
          {"options"});
  add_row("js.AdamW",
          [](const Given& given) { return make_adam<nn::AdamW, nn::AdamWOptions>("AdamW", given); },
          {"options"});
  add_row("js.optimizer.update", kUpdate, {"self", "parameters", "gradients"});
  add_row("js.optimizer.learning_rate", [](Self self) { return self->value->learning_rate(); },
          {"self"});
  add_row("js.optimizer.set_learning_rate",
          [](Self self, double rate) { self->value->set_learning_rate(rate); },
          {"self", "learning_rate"});
  add_row("js.optimizer.state",
          [](Self self) { return OneOf<kList>{entries_of(self->value->state())}; }, {"self"});
  add_row("js.optimizer.load_state",
          [](Self self, const Named& state) { self->value->load_state(state); }, {"self", "state"});
});

}  // namespace
}  // namespace weft::detail::registry

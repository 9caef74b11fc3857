// Activations, losses and optimizers.

#include <memory>

#include "weft/graph/nn/functions.h"
#include "weft/graph/nn/images.h"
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

const Rows kRows = {
    WEFT_ROW(nn::relu, "x", ArrayLike),
    WEFT_ROW(nn::gelu, "x, *, approximate='none'", ArrayLike, nn::GeluOptions),
    WEFT_ROW(nn::sigmoid, "x", ArrayLike),
    WEFT_ROW(nn::softmax, "x, axis=-1", ArrayLike, Axes),
    WEFT_ROW(nn::log_softmax, "x, axis=-1", ArrayLike, Axes),
    WEFT_ROW(nn::logsumexp, "x, axis=-1, *, keepdims=False", ArrayLike, Axes, nn::LogsumexpOptions),
    WEFT_ROW(nn::one_hot, "indices, num_classes, dtype=None", ArrayLike, Int, OptionalDType),
    WEFT_ROW(nn::mse_loss, "input, target", ArrayLike, ArrayLike),
    WEFT_ROW(nn::softmax_cross_entropy, "logits, labels", ArrayLike, ArrayLike),
    WEFT_ROW(nn::conv2d, "input, weight, bias=None, *, stride=1, padding=0, dilation=1, groups=1",
             ArrayLike, ArrayLike, OptionalArray, nn::ConvolutionOptions),
    row<"options", Given>("js.Sgd", kSgd),
    row<"options", Given>(
        "js.Adam",
        [](const Given& given) { return make_adam<nn::Adam, nn::AdamOptions>("Adam", given); }),
    row<"options", Given>(
        "js.AdamW",
        [](const Given& given) { return make_adam<nn::AdamW, nn::AdamWOptions>("AdamW", given); }),
    row<"self, parameters, gradients", Self, Named, Named>("js.optimizer.update", kUpdate),
    row<"self", Self>("js.optimizer.learning_rate",
                      [](Self self) { return self->value->learning_rate(); }),
    row<"self, learning_rate", Self, double>(
        "js.optimizer.set_learning_rate",
        [](Self self, double rate) { self->value->set_learning_rate(rate); }),
    row<"self", Self>("js.optimizer.state",
                      [](Self self) { return OneOf<kList>{entries_of(self->value->state())}; }),
    row<"self, state", Self, Named>(
        "js.optimizer.load_state",
        [](Self self, const Named& state) { self->value->load_state(state); }),
};

}  // namespace
}  // namespace weft::detail::registry

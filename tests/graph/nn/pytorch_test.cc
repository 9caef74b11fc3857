// Compares values and gradients with those that record_pytorch.py took from PyTorch.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/nn/nn.h"
#include "weft/io/npz.h"
#include "weft/ops/manipulation/join.h"
#include "weft/tests/support/matchers.h"

namespace weft::nn {
namespace {

using testing::HasBitsOf;
using testing::IsCloseTo;

class PytorchTest : public ::testing::TestWithParam<Precision> {
 protected:
  // The arrays whose keys start with `prefix`, without it.
  Parameters recorded(const std::string& prefix) const {
    Parameters found;
    for (const std::string& key : archive_.keys()) {
      if (!key.starts_with(prefix)) continue;
      const Array x = archive_[key];
      found.emplace(key.substr(prefix.size()), x.dtype() == float64 ? x.astype(dtype_) : x);
    }
    return found;
  }

  void expect_close(const Parameters& actual, const Parameters& expected) const {
    ASSERT_EQ(actual.size(), expected.size());
    for (const auto& [key, x] : expected)
      EXPECT_THAT(actual.at(key), IsCloseTo(x, tolerance_)) << key;
  }

  // `function` takes the inputs and the parameters, by name.
  void check(const std::string& name,
             const std::function<Array(const Parameters&)>& function) const {
    SCOPED_TRACE(name);
    const Parameters record = recorded(name + "/");
    Parameters floats = recorded(name + "/parameter/");
    Parameters integers;
    for (const auto& [key, x] : recorded(name + "/input/")) {
      (x.dtype() == dtype_ ? floats : integers).emplace(key, x);
    }
    const auto differentiate = [&](const Parameters& at) {
      const auto [result, pullback] = vjp(
          [&](Parameters inputs) {
            inputs.insert(integers.begin(), integers.end());
            return function(inputs);
          },
          at);
      return std::pair(result, std::get<0>(pullback(record.at("cotangent"))));
    };
    const auto plain = differentiate(floats);
    EXPECT_THAT(plain.first, IsCloseTo(record.at("result"), tolerance_));
    expect_close(plain.second, recorded(name + "/gradient/"));
    const Parameters planned = flatten_tree(jit(differentiate)(floats));
    for (const auto& [key, x] : flatten_tree(plain))
      EXPECT_THAT(planned.at(key), HasBitsOf(x)) << key;
  }

  void check_unary(const std::string& name,
                   const std::function<Array(const Array&)>& function) const {
    check(name, [&](const Parameters& x) { return function(x.at("0")); });
  }

  template <class Layer>
  void check_layer(const std::string& name, Layer layer) const {
    check_layer(name, std::move(layer),
                [](const Layer& cell, const auto& x) { return cell(x[0]); });
  }

  // `call` gets the layer and the inputs.
  template <class Layer, class Call>
  void check_layer(const std::string& name, Layer layer, const Call& call) const {
    layer.load_parameters(recorded(name + "/parameter/"));
    check(name, [&](Parameters named) {
      std::vector<Array> inputs;
      while (auto input = named.extract(std::to_string(inputs.size())))
        inputs.push_back(input.mapped());
      const detail::ParameterSwap swap(layer, named);
      return call(layer, inputs);
    });
  }

  template <class Optimizer>
  void check_optimizer(const std::string& name, const std::function<Optimizer()>& make,
                       std::optional<double> clip_norm = none) const {
    const Parameters record = recorded(name + "/");
    for (const bool by_hand : {false, true}) {
      if (by_hand && clip_norm) continue;
      SCOPED_TRACE(name + (by_hand ? " by hand" : " in a TrainStep"));
      Dense layer(3, 2);
      layer.load_parameters(recorded(name + "/parameter/"));
      Optimizer optimizer = make();
      const auto loss = [&](const Array& x, const Array& y) { return mse_loss(layer(x), y); };
      std::function<Array(const Array&, const Array&)> step = [&](const Array& x, const Array& y) {
        const auto [value, gradients] = value_and_grad(layer, loss)(x, y);
        optimizer.update(layer, gradients);
        return value;
      };
      if (!by_hand) step = TrainStep(layer, optimizer, loss, {.clip_norm = clip_norm});
      for (int i = 0; i < 6; ++i) {
        if (i == 3) optimizer.set_learning_rate(optimizer.learning_rate() / 2);
        EXPECT_THAT(step(record.at("x")(i), record.at("y")(i)),
                    IsCloseTo(record.at("losses")(i), tolerance_));
      }
      expect_close(layer.parameters(), recorded(name + "/trained/"));
    }
  }

 private:
  const ScopedContext context_{{.precision = GetParam()}};
  const DType dtype_ = GetParam() == Precision::single ? float32 : float64;
  const double tolerance_ = GetParam() == Precision::single ? 2e-6 : 1e-14;
  const Npz archive_ = load_npz("tests/graph/nn/pytorch.npz");
};

INSTANTIATE_TEST_SUITE_P(Precisions, PytorchTest,
                         ::testing::Values(Precision::single, Precision::numpy));

TEST_P(PytorchTest, ActivationsAgree) {
  check_unary("relu", relu);
  check_unary("gelu", [](const Array& x) { return gelu(x); });
  check_unary("gelu_tanh", [](const Array& x) { return gelu(x, {.approximate = "tanh"}); });
  check_unary("sigmoid", sigmoid);
  check_unary("softmax", [](const Array& x) { return softmax(x); });
  check_unary("softmax_axis", [](const Array& x) { return softmax(x, 1); });
  check_unary("log_softmax", [](const Array& x) { return log_softmax(x); });
  check_unary("log_softmax_axis", [](const Array& x) { return log_softmax(x, 0); });
  check_unary("logsumexp", [](const Array& x) { return logsumexp(x); });
  check_unary("logsumexp_axes",
              [](const Array& x) { return logsumexp(x, {0, 2}, {.keepdims = true}); });
  check("one_hot", [](const Parameters& x) { return x.at("0") * one_hot(x.at("1"), 4); });
}

TEST_P(PytorchTest, LossesAgree) {
  check("mse_loss", [](const Parameters& x) { return mse_loss(x.at("0"), x.at("1")); });
  check("cross_entropy",
        [](const Parameters& x) { return softmax_cross_entropy(x.at("0"), x.at("1")); });
  check_unary("cross_entropy_rows", [](const Array& x) {
    return softmax_cross_entropy(x, one_hot({4, 0, 2}, 5, int32));
  });
  check_unary("cross_entropy_soft", [](const Array& x) {
    return softmax_cross_entropy(x, {{0.25, 0.75, 0}, {0.5, 0.125, 0.375}});
  });
}

TEST_P(PytorchTest, ConvolutionsAgree) {
  check("conv2d", [](const Parameters& x) { return conv2d(x.at("0"), x.at("1"), {.stride = 1}); });
  check("conv2d_options", [](const Parameters& x) {
    return conv2d(x.at("0"), x.at("1"), x.at("2"),
                  {.stride = {1, 2}, .padding = {2, 0}, .dilation = {2, 1}, .groups = 2});
  });
  check_layer("Conv2d", Conv2d(2, 3, 3));
  check_layer(
      "Conv2d_options",
      Conv2d(
          4, 2, {2, 3},
          {.stride = {2, 1}, .padding = {1, 2}, .dilation = {1, 2}, .groups = 2, .bias = false}));
  check_layer("Conv2d_depthwise", Conv2d(3, 3, 1, {.stride = 2, .groups = 3}));
}

TEST_P(PytorchTest, PoolsAgree) {
  check_layer("MaxPool2d", MaxPool2d(2));
  check_layer("MaxPool2d_options",
              MaxPool2d({3, 2}, {.stride = {2, 1}, .padding = 1, .dilation = {1, 2}}));
  check_layer("MaxPool2d_ties", MaxPool2d(3, {.stride = 2}));
  check_layer("AvgPool2d", AvgPool2d(2));
  check_layer("AvgPool2d_options", AvgPool2d({3, 2}, {.stride = {2, 1}, .padding = 1}));
  check_layer("AvgPool2d_inside",
              AvgPool2d(3, {.stride = 2, .padding = 1, .count_include_pad = false}));
}

TEST_P(PytorchTest, OtherLayersAgree) {
  check_layer("Dense", Dense(4, 3));
  check_layer("Dense_vector", Dense(4, 3, {.bias = false}));
  check_layer("LayerNorm", LayerNorm(5));
  check_layer("LayerNorm_options", LayerNorm({3, 4}, {.eps = 0.1, .bias = false}));
  check_layer("LayerNorm_plain", LayerNorm(5, {.elementwise_affine = false}));
  check_layer("Embedding", Embedding(5, 3));
}

TEST_P(PytorchTest, OtherActivationsAndLossesAgree) {
  check_unary("silu", silu);
  check_unary("log_sigmoid", log_sigmoid);
  check_unary("softplus", [](const Array& x) { return softplus(x, 2.5); });
  check_unary("leaky_relu", [](const Array& x) { return leaky_relu(x, 0.25); });
  check_unary("elu", [](const Array& x) { return elu(x, 1.5); });
  check("binary_cross_entropy", [](const Parameters& x) {
    return binary_cross_entropy_with_logits(x.at("0"), x.at("1"),
                                            {.weight = {0.5, 2, 1}, .pos_weight = {3, 1, 0.25}});
  });
  check("huber_loss", [](const Parameters& x) { return huber_loss(x.at("0"), x.at("1"), 0.75); });
  check("cross_entropy_options", [](const Parameters& x) {
    return softmax_cross_entropy(x.at("0"), x.at("1"),
                                 {.ignore_index = -7, .label_smoothing = 0.25});
  });
}

TEST_P(PytorchTest, NormalizationsAgree) {
  check_layer("RmsNorm", RmsNorm({3, 4}, {.eps = 0.1}));
  check_layer("GroupNorm", GroupNorm(2, 6, {.eps = 0.1}));
  check_layer("BatchNorm", BatchNorm(3, {.eps = 0.1}));

  const Parameters record = recorded("BatchNorm_running/");
  BatchNorm layer(3, {.eps = 0.01, .momentum = 0.3});
  layer.load_parameters(recorded("BatchNorm_running/parameter/"));
  for (const Array& x : record.at("x")) layer(x);
  expect_close(layer.state(), recorded("BatchNorm_running/state/"));
  layer.train(false);
  expect_close({{"result", layer(record.at("x")(0))}}, {{"result", record.at("result")}});
}

TEST_P(PytorchTest, AttentionAgrees) {
  const auto check_attention = [&](const char* name, const AttentionOptions& given) {
    check(name, [&](const Parameters& x) {
      AttentionOptions options = given;
      if (x.contains("3")) options.mask = x.at("3");
      return attention(x.at("0"), x.at("1"), x.at("2"), options);
    });
  };
  check_attention("attention", {.scale = 0.75});
  check_attention("attention_masked", {});
  check_attention("attention_biased", {});
  check_attention("attention_causal", {.causal = true});
  check_attention("attention_few_keys", {.causal = true});
  check_unary("rope", [](const Array& x) { return rope(x); });
  check("rope_options", [](const Parameters& x) {
    return rope(x.at("0"), {.positions = x.at("1"), .base = 50, .interleaved = true});
  });
  check_layer("MultiHeadAttention", MultiHeadAttention(6, 2),
              [](const auto& cell, const auto& x) { return cell(x[0], x[1], x[2]); });
}

TEST_P(PytorchTest, RecurrentLayersAgree) {
  const auto joined = [](const auto& results) {
    return concatenate(detail::leaves_of(results), none);
  };
  const auto from_rest = [&](const auto& cell, const auto& x) { return joined(cell(x[0])); };
  const RecurrentOptions deep = {.num_layers = 2, .batch_first = true, .bidirectional = true};
  check_layer("Lstm", Lstm(3, 2), from_rest);
  check_layer("Gru", Gru(3, 2, {.bias = false}), from_rest);
  check_layer("Lstm_options", Lstm(3, 2, deep),
              [&](const auto& cell, const auto& x) { return joined(cell(x[0], x[1], x[2])); });
  check_layer("Gru_options", Gru(3, 2, deep),
              [&](const auto& cell, const auto& x) { return joined(cell(x[0], x[1])); });
}

TEST_P(PytorchTest, ASequenceOfLayersAgrees) {
  Sequential net;
  net.then(Dense(3, 4)).then(relu).then(Dense(4, 2));
  check_layer("Sequential", std::move(net));
}

TEST_P(PytorchTest, OptimizersAgree) {
  check_optimizer<Sgd>("Sgd_clipped", [] { return Sgd({.learning_rate = 0.1}); }, 2);
  check_optimizer<AdamW>("AdamW_groups", [] {
    return AdamW({.learning_rate = 0.05,
                  .weight_decay = 0.3,
                  .groups = {{.names = "*ias", .weight_decay = 0}, {.rate_factor = 3}}});
  });
  check_optimizer<Sgd>("Sgd", [] { return Sgd(); });
  check_optimizer<Sgd>("Sgd_momentum", [] {
    return Sgd({.learning_rate = 0.1, .momentum = 0.8, .dampening = 0.3, .weight_decay = 0.2});
  });
  check_optimizer<Sgd>("Sgd_nesterov", [] {
    return Sgd({.learning_rate = 0.1, .momentum = 0.8, .nesterov = true});
  });
  check_optimizer<Adam>("Adam", [] { return Adam(); });
  check_optimizer<Adam>("Adam_options", [] {
    return Adam({.learning_rate = 0.05, .betas = {0.7, 0.9}, .eps = 1e-2, .weight_decay = 0.3});
  });
  check_optimizer<AdamW>("AdamW", [] { return AdamW(); });
  check_optimizer<AdamW>("AdamW_options", [] {
    return AdamW({.learning_rate = 0.05, .betas = {0.7, 0.9}, .eps = 1e-2, .weight_decay = 0.3});
  });
}

}  // namespace
}  // namespace weft::nn

// Compares values and gradients with those that record_pytorch.py took from PyTorch.

#include <functional>
#include <string>

#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/nn/nn.h"
#include "weft/io/npz.h"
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
    layer.load_parameters(recorded(name + "/parameter/"));
    check(name, [&](Parameters inputs) {
      const Array x = inputs.extract("0").mapped();
      const detail::ParameterSwap swap(layer, inputs);
      return layer(x);
    });
  }

  template <class Optimizer>
  void check_optimizer(const std::string& name, const std::function<Optimizer()>& make) const {
    const Parameters record = recorded(name + "/");
    for (const bool by_hand : {false, true}) {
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
      if (!by_hand) step = TrainStep(layer, optimizer, loss);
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

TEST_P(PytorchTest, OptimizersAgree) {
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

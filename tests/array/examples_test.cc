// Worked examples under the default context, with what NumPy prints for them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <tuple>

#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

using np::Array;
using np::testing::IsArray;
using testing::ElementsAre;

std::string shown(const np::Array& array) {
  return (std::ostringstream() << array << ' ' << array.dtype()).str();
}

class ExamplesTest : public testing::TestWithParam<np::Mode> {
  const np::ScopedContext scope_{{.mode = GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(InBothModes, ExamplesTest,
                         testing::Values(np::Mode::pynative, np::Mode::graph));

TEST_P(ExamplesTest, Makers) {
  EXPECT_EQ(shown(np::array({1, 2, 3}, np::float32)), "[1. 2. 3.] float32");
  EXPECT_EQ(shown(np::arange(0, 5, 1)), "[0 1 2 3 4] int32");
  EXPECT_EQ(shown(np::tri(3, 3, 1)), "[[1. 1. 0.]\n [1. 1. 1.]\n [1. 1. 1.]] float32");
}

TEST_P(ExamplesTest, Manipulation) {
  EXPECT_EQ(shown(np::transpose(np::arange(10).reshape({5, 2}))),
            "[[0 2 4 6 8]\n [1 3 5 7 9]] int32");
  EXPECT_EQ(np::swapaxes(np::ones({1, 2, 3}), 0, 1).shape(), np::Shape({2, 1, 3}));
  const auto [a, b, c] = np::unpack<3>(np::split(np::arange(9), 3));
  EXPECT_EQ(shown(a) + shown(b) + shown(c), "[0 1 2] int32[3 4 5] int32[6 7 8] int32");
  EXPECT_EQ(shown(np::concatenate({np::arange(0, 5), np::arange(10, 15)})),
            "[ 0  1  2  3  4 10 11 12 13 14] int32");
}

TEST_P(ExamplesTest, Logic) {
  EXPECT_EQ(shown(np::less(np::arange(0, 5), np::arange(0, 10, 2))),
            "[False  True  True  True  True] bool");
}

TEST_P(ExamplesTest, Math) {
  EXPECT_EQ(shown(np::full({3, 2}, {1, 2}) + np::full({3, 2}, {3, 4})),
            "[[4 6]\n [4 6]\n [4 6]] int32");
  EXPECT_EQ(shown(np::matmul(np::arange(6, np::float32).reshape({2, 3}),
                             np::arange(12, np::float32).reshape({3, 4}))),
            "[[20. 23. 26. 29.]\n [56. 68. 80. 92.]] float32");
  EXPECT_EQ(shown(np::mean(np::arange(6).astype(np::float32))), "2.5 float32");

  const np::Array powers = np::exp(np::arange(5).astype(np::float32));
  ASSERT_EQ(powers.dtype(), np::float32);
  for (int i = 0; const float expected : {1.0f, 2.7182817f, 7.389056f, 20.085537f, 54.59815f}) {
    EXPECT_FLOAT_EQ(powers.item<float>(i++), expected);  // Within 4 ULP.
  }
}

Array forward(const Array& x, const Array& w1, const Array& b1, const Array& w2, const Array& b2,
              const Array& w3, const Array& b3) {
  return np::dot(np::dot(np::dot(x, w1) + b1, w2) + b2, w3) + b3;
}

TEST_P(ExamplesTest, AThreeLayerNetwork) {
  const std::tuple arguments(np::arange(8, np::float32).reshape({2, 4}), np::ones({4, 8}),
                             np::zeros(8), np::ones({8, 16}), np::zeros(16), np::ones({16, 4}),
                             np::zeros(4));
  struct Net : np::nn::Cell<Net> {
    Array construct(const Array& x, const Array& w1, const Array& b1, const Array& w2,
                    const Array& b2, const Array& w3, const Array& b3) const {
      return forward(x, w1, b1, w2, b2, w3, b3);
    }
  } net;
  const Array result = np::full({2, 4}, {{768.0}, {2816.0}});
  EXPECT_THAT(std::apply(forward, arguments), IsArray(result));
  EXPECT_THAT(std::apply(np::jit(forward), arguments), IsArray(result));
  EXPECT_THAT(std::apply(net, arguments), IsArray(result));

  const auto all = np::GradOperation({.get_all = true});
  const auto expected = ElementsAre(IsArray(np::full({2, 4}, 512.0)),
                                    IsArray(np::full({4, 8}, {{256.0}, {384.0}, {512.0}, {640.0}})),
                                    IsArray(np::full(8, 128.0)), IsArray(np::full({8, 16}, 112.0)),
                                    IsArray(np::full(16, 8.0)), IsArray(np::full({16, 4}, 224.0)),
                                    IsArray(np::full(4, 2.0)));
  EXPECT_THAT(std::apply(all(forward), arguments), expected);
  EXPECT_THAT(std::apply(np::jit(all(forward)), arguments), expected);
  EXPECT_THAT(std::apply(all(np::jit(forward)), arguments), expected);
}

TEST_P(ExamplesTest, AComputationGraph) {
  const Array v = np::variable({2, -3, 4});
  const Array c = np::constant({1, 2, 4});
  const Array s = v + c;
  EXPECT_EQ(shown(s), "[ 3. -1.  8.] float32");
  EXPECT_EQ(np::node(s).op(), "add");
  EXPECT_THAT(np::node(s).operands(), ElementsAre(np::node(v), np::node(c)));

  const Array y = np::mean(np::reshape(np::power(s, 10), {1, 3, 1}));
  EXPECT_FLOAT_EQ(y.item<float>(), 357'933'624.67f);
  EXPECT_EQ(np::nodes(y).size(), 7);
  EXPECT_THAT(np::to_dot(y), testing::HasSubstr("#d5a6f9"));

  const Array positive = np::where(v > 0, v, 0);
  EXPECT_THAT(positive, IsArray({2.0, 0.0, 4.0}));
  EXPECT_THAT(np::gradients(np::sum(positive), {v}), ElementsAre(IsArray({1.0, 0.0, 1.0})));

  const Array logits = np::variable({{1000, 0}});
  const Array loss = np::nn::softmax_cross_entropy(logits, np::array({1}));
  EXPECT_THAT(loss, IsArray(1000.0));
  EXPECT_THAT(np::gradients(loss, {logits}), ElementsAre(IsArray({{1.0, -1.0}})));
}

TEST_P(ExamplesTest, ASpanTakenAfterAWriteShowsIt) {
  Array x = np::array({1, 2, 3});
  for (const int32_t value : {7, 8}) {
    x.at(0) = value;
    EXPECT_THAT(x.span<int32_t>(), ElementsAre(value, 2, 3));
  }
}

}  // namespace

#include "weft/graph/autodiff.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "weft/ops/manipulation/where.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Array dot_product(const Array& a, const Array& b) { return np::sum(a * b); }

struct Model {
  auto fields() { return std::tie(weight, extras); }

  Array weight;
  std::map<std::string, std::vector<Array>> extras;
  int ignored = 7;
};

Model example_model() { return {np::array(2.0), {{"a.b", {np::array(3.0), np::ones(2)}}}}; }

TEST(GradTest, ChoosesArgumentsInTheOrderAsked) {
  const Array a = np::array({1.0, 2.0});
  const Array b = np::array({3.0, 4.0});
  EXPECT_THAT(np::grad(dot_product)(a, b), IsArray(b));
  const auto [by_b, by_a] = np::grad<1, 0>(dot_product)(a, b);
  EXPECT_THAT(by_b, IsArray(a));
  EXPECT_THAT(by_a, IsArray(b));
}

TEST(GradTest, OneArrayInTwoPlacesIsTwoVariables) {
  const Array x = np::array({1.0, 2.0});
  EXPECT_THAT(np::grad(dot_product)(x, x), IsArray(x));
  EXPECT_THAT(np::grad([&](const Array& y) { return dot_product(x, y); })(x), IsArray(x));
}

TEST(GradTest, TakesNumbersFunctionNamesAndPlainArguments) {
  EXPECT_THAT(np::grad(np::tanh)(0.0), IsArray(1.0));
  const auto scaled = [](const Array& x, int n, const std::string& text) {
    return x * n * text.size();
  };
  EXPECT_THAT(np::grad(scaled)(1, 2, "abc"), IsArray(6.0));
  static_assert(!std::is_invocable_v<decltype(np::grad(dot_product)), Array>);
}

TEST(GradTest, ATreeGetsAGradientOfItsOwnForm) {
  const auto loss = [](const Model& m) {
    return std::pair(m.weight * m.extras.at("a.b")[0], m.ignored);
  };
  const auto [result, gradient] = np::value_and_grad(loss)(example_model());
  EXPECT_THAT(result.first, IsArray(6.0));
  EXPECT_EQ(result.second, 7);
  EXPECT_THAT(gradient.weight, IsArray(3.0));
  EXPECT_THAT(gradient.extras.at("a.b")[0], IsArray(2.0));
  EXPECT_THAT(gradient.extras.at("a.b")[1], IsArray(np::zeros(2)));
}

TEST(GradTest, NestsWithoutConfusingItsVariables) {
  EXPECT_THAT(np::grad(np::grad(np::grad(np::sin)))(0.0), IsArray(-1.0));
  // d/dx [x * d/dy (x + y)] is 1, and 2 if the two derivatives are mixed up.
  const auto outer = [](const Array& x) {
    return x * np::grad([&](const Array& y) { return x + y; })(x);
  };
  EXPECT_THAT(np::grad(outer)(1.0), IsArray(1.0));
}

TEST(GradTest, TheBranchNotTakenLeavesNoNan) {
  const auto f = [](const Array& x) { return np::sum(np::where(x < 2, 3 * x, np::sqrt(x))); };
  EXPECT_THAT(np::grad(f)(np::array({-1.0, 0.0, 4.0})), IsArray({3.0, 3.0, 0.25}));
}

TEST(GradTest, ABranchCostsNoMaskUnlessASlopeBehindItCanBeInfinite) {
  const Array x = np::ones(4);
  const Array skipped = np::arange(4) < 2;
  const auto f = [&](const Array& at) { return np::sum(np::where(skipped, 0, 2 * at)); };
  np::reset_stats();
  np::eval(np::grad(f)(x));
  EXPECT_LE(np::stats().kernels, 5);  // Three forward, and a choice and a product back.
}

TEST(GradTest, TiesShareEqually) {
  EXPECT_THAT(np::grad([](const Array& x) { return np::max(x); })(np::array({4.0, 1.0, 4.0})),
              IsArray({0.5, 0.0, 0.5}));
}

TEST(GradTest, PowersOfZeroHaveFiniteSlopes) {
  const auto f = [](const Array& x) { return np::sum(np::power(x, {0.0, 1.0, 2.0})); };
  EXPECT_THAT(np::grad(f)(np::zeros(3)), IsArray({0.0, 1.0, 0.0}));
}

TEST(GradTest, RepeatedIndicesAddUp) {
  const auto f = [](const Array& x) { return np::sum(x({2, 0, 2, 2}) * np::arange(1.0, 5.0)); };
  EXPECT_THAT(np::grad(f)(np::ones(3)), IsArray({2.0, 0.0, 8.0}));
}

TEST(GradTest, ADeepChainNeedsNoStack) {
  const auto f = [](Array y) {
    for (int i = 0; i < 500'000; ++i) y = y + 0.5;
    return y;
  };
  const auto [value, slope] = np::value_and_grad(f)(1.0);
  EXPECT_THAT(value, IsArray(250'001.0));
  EXPECT_THAT(slope, IsArray(1.0));
}

TEST(GradTest, NothingThatLeavesHoldsHistory) {
  Array w = np::ones(20'000);
  Array escaped = np::array(0.0);
  const auto loss = [&](const Array& x) {
    escaped = escaped + np::sum(x);
    return np::sum(np::tanh(x * x));
  };
  np::reset_stats();
  for (int step = 0; step < 300; ++step) w = w - 0.1 * np::grad(loss)(w);
  EXPECT_LT(np::stats().peak_bytes, 20 * w.size() * 4);
  EXPECT_FALSE(detail::is_tracked(escaped));
}

TEST(GradTest, ALoopOverRowsCostsLinearMemory) {
  const auto f = [](const Array& x) {
    Array total = np::array(0.0);
    for (int i = 0; i < x.shape(0); ++i) total += np::sum(x(i));
    return total;
  };
  const Array x = np::ones({500, 100});
  np::reset_stats();
  const Array gradient = np::grad(f)(x);
  EXPECT_LT(np::stats().allocated_bytes, 8 * x.size() * 4);
  EXPECT_THAT(gradient, IsArray(x));
}

TEST(GradTest, MisuseIsNamed) {
  const auto identity = [](const Array& x) { return x; };
  EXPECT_THAT([&] { np::grad(identity)(np::ones(2)); },
              ThrowsMessage<ShapeError>(HasSubstr("grad: the function must return a scalar")));
  EXPECT_THROW(np::grad(identity)(np::array(1)), DTypeError);
  const auto edits = [](Array x) {
    x.edit<float>([](std::span<float>) {});
    return x;
  };
  EXPECT_THROW(np::grad(edits)(1.0), TraceError);
}

TEST(GradTest, AnExceptionPassesThroughAndEndsTheTrace) {
  Array escaped;
  const auto fails = [&](const Array& x) -> Array {
    escaped = x * 2;
    throw std::out_of_range("mine");
  };
  EXPECT_THROW(np::grad(fails)(1.0), std::out_of_range);
  EXPECT_FALSE(detail::is_tracked(escaped));
}

TEST(TreeTest, NamesRoundTrip) {
  auto named = np::flatten_tree(example_model());
  EXPECT_THAT(named, ::testing::ElementsAre(::testing::Key("0"), ::testing::Key("1.a.b.0"),
                                            ::testing::Key("1.a.b.1")));
  named["0"] = np::array(5.0);
  EXPECT_THAT(np::unflatten_tree(example_model(), named).weight, IsArray(5.0));
  named["extra"] = np::array(1.0);
  EXPECT_THAT([&] { np::unflatten_tree(example_model(), named); },
              ThrowsMessage<ValueError>(HasSubstr("\"extra\"")));
}

TEST(TreeTest, MapPairsLeavesAndRefusesOtherForms) {
  const std::vector<Array> two = {np::array(1), np::array(2)};
  EXPECT_THAT(np::tree_map(std::plus(), two, two)[1], IsArray(4));
  EXPECT_THROW(np::tree_map(std::plus(), two, std::vector<Array>(3)), ValueError);
  EXPECT_THROW(np::tree_map(std::plus(), two, std::vector<Array>{two[0]}), ValueError);
}

}  // namespace
}  // namespace weft::testing

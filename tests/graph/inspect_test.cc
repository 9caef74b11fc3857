#include "weft/graph/inspect.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include <cmath>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/nn/nn.h"
#include "weft/graph/vmap.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::ThrowsMessage;
using Kind = GraphNode::Kind;

// The graph as nested calls, with variables by name and constants as "c".
std::string spell(const GraphNode& node) {
  if (node.kind() != Kind::operation) return node.kind() == Kind::variable ? node.name() : "c";
  std::string operands;
  for (const GraphNode& operand : node.operands()) {
    operands += (operands.empty() ? "" : ", ") + spell(operand);
  }
  return node.op() + "(" + operands + ")";
}
std::string spell(const Array& y) { return spell(node(y)); }

// In a process of its own, where the counters are as a program finds them.
TEST(GraphNamesDeathTest, UnnamedNodesCountFromZeroForEachOp) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto print_names = [] {
    const Array given = variable(1, "given");
    const Array a = variable({2, -3, 4});
    const Array b = variable(1);
    const Array c = constant({1, 2, 4});
    const Array s = a + c;
    const Array t = s + b;
    const Array u = sum(t);
    for (const GraphNode& each : nodes(u + 1)) std::cerr << each.name() << ' ';
    std::exit(0);
  };
  EXPECT_EXIT(print_names(), ::testing::ExitedWithCode(0),
              "^add_2 const_1 sum_0 add_1 add_0 const_0 _1 _0 $");
}

class GraphTest : public ::testing::TestWithParam<Mode> {
 protected:
  ScopedContext context_{{.mode = GetParam()}};
  const Array v_ = variable({2, -3, 4}, "v");
  const Array c_ = constant({1, 2, 4});
  const Array s_ = v_ + c_;
};
INSTANTIATE_TEST_SUITE_P(Modes, GraphTest, ::testing::Values(Mode::pynative, Mode::graph));

TEST_P(GraphTest, AnOperationKnowsItsOperandsInOrder) {
  EXPECT_THAT(s_, IsArray({3.0, -1.0, 8.0}));
  EXPECT_EQ(node(s_).kind(), Kind::operation);
  EXPECT_EQ(node(s_).op(), "add");
  EXPECT_THAT(node(s_).operands(), ElementsAre(node(v_), node(c_)));
  EXPECT_EQ(node(v_).kind(), Kind::variable);
  EXPECT_EQ(node(c_).kind(), Kind::constant);
  EXPECT_THAT(node(v_).value(), IsArray({2.0, -3.0, 4.0}));
  EXPECT_THAT(node(c_).value(), IsArray({1, 2, 4}));
}

TEST_P(GraphTest, PlainArraysAndNumbersBecomeConstants) {
  const std::vector<GraphNode> operands = node(where(array({true, false, true}), v_, 7)).operands();
  ASSERT_EQ(operands.size(), 3);
  EXPECT_THAT(operands[0].name(), ::testing::StartsWith("const_"));
  EXPECT_THAT(operands[0].value(), IsArray({true, false, true}));
  EXPECT_THAT(operands[2].value(), IsArray(7));
  EXPECT_EQ(spell(c_ * 2), "c");
}

TEST_P(GraphTest, TwoNodesWithOneNameStayTwo) {
  const Array a = variable(2, "x");
  const Array b = variable(5, "x");
  const Array y = named(a * b, "x");
  EXPECT_EQ(node(y).name(), "x");
  EXPECT_EQ(nodes(y).size(), 3);
  EXPECT_THAT(gradients(y, {a, b}), ElementsAre(IsArray(5.0), IsArray(2.0)));
}

TEST_P(GraphTest, NodesListsEachAncestorOnceNewestFirst) {
  const Array early = sin(v_);
  const Array square = s_ * s_;
  const Array y = square + early;
  EXPECT_THAT(nodes(y),
              ElementsAre(node(y), node(square), node(early), node(s_), node(c_), node(v_)));
  EXPECT_LT(node(early).order(), node(square).order());
}

TEST_P(GraphTest, ANodeIsTheFunctionThatTheUserCalled) {
  const Array y = mean(reshape(power(s_, 10), {1, 3, 1}));
  EXPECT_THAT(y, IsCloseTo(357'933'624.67));
  EXPECT_EQ(spell(y), "mean(reshape(power(add(v, c), c)))");
  EXPECT_EQ(nodes(y).size(), 7);
  EXPECT_EQ(spell(dot(squeeze(transpose(v_.reshape({1, 3}))), v_)),
            "dot(squeeze(transpose(reshape(v))), v)");
  EXPECT_EQ(spell(piecewise(v_, {v_ > 0}, {sqrt, 2})), "piecewise(v, greater(v, c))");
}

TEST_P(GraphTest, OperatorsMethodsAndIndexingAreOneNodeEach) {
  EXPECT_EQ(spell(v_ > 0), "greater(v, c)");
  EXPECT_EQ(spell(0 >= v_), "greater_equal(c, v)");
  EXPECT_EQ(spell(!-v_), "logical_not(negative(v))");
  EXPECT_EQ(spell(array({v_, c_}).T().astype(float64)), "astype(transpose(array(v, c)))");
  EXPECT_EQ(spell(c_(v_ > 0)), "index(c, greater(v, c))");
  Array w = v_;
  w *= 2;
  w.at(0) += v_(1);
  w.at(v_ < 0) = 0;
  EXPECT_EQ(spell(w), "at(at(multiply(v, c), index(v)), less(v, c), c)");
  EXPECT_THAT(gradients(w, {v_}), ElementsAre(IsArray({2.0, 1.0, 2.0})));
}

TEST_P(GraphTest, AttributesGiveTheOtherArguments) {
  const Array m = v_.reshape({1, -1});
  EXPECT_THAT(node(m).attributes(), ElementsAre(Pair("shape", "(1, -1)")));
  EXPECT_THAT(node(mean(m, 1, {.keepdims = true})).attributes(),
              ElementsAre(Pair("axis", "1"), Pair("dtype", "none"), Pair("keepdims", "true")));
  EXPECT_THAT(node(sum(m, {0, 1}, {.dtype = float64, .initial = 0.5})).attributes(),
              ElementsAre(Pair("axis", "(0, 1)"), Pair("dtype", "float64"), Pair("initial", "0.5"),
                          Pair("keepdims", "false")));
  EXPECT_EQ(node(m(0, slice(1, none, 2), newaxis)).attributes().at("index"), "0, 1::2, newaxis");
  EXPECT_EQ(node(norm(m, "fro")).attributes().at("ord"), "fro");
  EXPECT_EQ(node(histogram2d(m(0), m(0), 2).hist).attributes().at("bins"), "2");
  EXPECT_THAT(node(digitize(m, {0, 2})).attributes(), ElementsAre(Pair("right", "false")));
  EXPECT_EQ(node(digitize(m, {0, 2})).operands().size(), 2);
  EXPECT_EQ(spell(sum(c_ * 1.0, {.initial = v_(0)})), "sum(c, index(v))");
}

TEST_P(GraphTest, EachResultOfACallIsANode) {
  const std::vector<Array> parts = split(v_, 3);
  const Array y = named(parts[0], "first") * parts[2];
  EXPECT_EQ(spell(y), "multiply(split(v), split(v))");
  EXPECT_EQ(nodes(y).size(), 4);
  EXPECT_EQ(node(parts[0]).name(), "first");
  EXPECT_THAT(node(parts[2]).name(), ::testing::StartsWith("split_"));
}

TEST_P(GraphTest, WhereHasTheGradientOfTheBranchTaken) {
  const Array y = where(v_ > 0, v_, 0);
  EXPECT_THAT(y, IsArray({2.0, 0.0, 4.0}));
  EXPECT_EQ(spell(y), "where(greater(v, c), v, c)");
  EXPECT_THAT(gradients(y, {v_}), ElementsAre(IsArray({1.0, 0.0, 1.0})));
}

TEST_P(GraphTest, SoftmaxCrossEntropyIsOneNodeWithoutAnEpsilon) {
  const Array logits = variable({{1000, 0}}, "logits");
  const Array loss = nn::softmax_cross_entropy(logits, array({1}));
  EXPECT_THAT(loss, IsArray(1000.0));
  EXPECT_EQ(spell(loss), "softmax_cross_entropy(logits, c)");
  EXPECT_THAT(gradients(loss, {logits}), ElementsAre(IsArray({{1.0, -1.0}})));
}

TEST_P(GraphTest, GradientsReachIntermediateNodesAndPassThroughThem) {
  const Array unused = variable({1, 1});
  const Array later = v_ * 2;
  const Array y = sum(s_ * s_ + v_);
  for (int repeat = 0; repeat < 2; ++repeat) {
    EXPECT_THAT(gradients(y, {s_, v_, y, unused, later, v_}),
                ElementsAre(IsArray({6.0, -2.0, 16.0}), IsArray({7.0, -1.0, 17.0}), IsArray(1.0),
                            IsArray(zeros(2)), IsArray(zeros(3)), IsArray({7.0, -1.0, 17.0})));
  }
}

TEST_P(GraphTest, GradientsVariablesAndConstantsHaveNoHistory) {
  EXPECT_EQ(spell(gradients(s_ * s_, {v_})[0]), "c");
  EXPECT_EQ(spell(constant(s_)), "c");
  EXPECT_EQ(spell(stop_gradient(s_) * v_), "multiply(c, v)");
  const Array fresh = variable(s_, "fresh");
  EXPECT_EQ(nodes(fresh).size(), 1);
  EXPECT_THAT(gradients(fresh * 2, {v_}), ElementsAre(IsArray(zeros(3))));
}

TEST_P(GraphTest, GradientsRefusesWhatItCannotDifferentiate) {
  EXPECT_THAT([&] { gradients(s_, {v_, c_ * 1.0}); },
              ThrowsMessage<ValueError>(HasSubstr("gradients: xs[1] is a constant")));
  EXPECT_THROW(gradients(v_ > 0, {v_}), DTypeError);
  EXPECT_THROW(gradients(s_, {v_ > 0}), DTypeError);
}

TEST_P(GraphTest, LaterWritesLeaveAGraphAlone) {
  Array plain = array({1.0, 2.0, 3.0});
  const Array y = v_ * plain;
  plain.at(0) = 9;
  EXPECT_THAT(gradients(y, {v_}), ElementsAre(IsArray({1.0, 2.0, 3.0})));
  EXPECT_NE(node(constant({1.0, 2.0}, "k") + 1).name(), "k");
}

TEST_P(GraphTest, JitGivenOrCapturingAVariableJustCallsTheFunction) {
  const auto given = jit([](const Array& x) { return sum(x * x); });
  const auto capturing = jit([&](const Array& x) { return sum(x * v_); });
  given(ones(3));
  for (int call = 0; call < 2; ++call) {
    EXPECT_EQ(spell(given(v_)), "sum(multiply(v, v))");
    EXPECT_EQ(spell(capturing(ones(3))), "sum(multiply(c, v))");
    EXPECT_THAT(gradients(capturing(ones(3) * call), {v_}), ElementsAre(IsArray(ones(3) * call)));
  }
}

TEST_P(GraphTest, WhatATransformMakesIsOneDifferentiableNode) {
  const auto cube = [](const Array& x) { return sum(x * x * x); };
  const Array mapped = vmap(cube)(v_) + 1;
  EXPECT_EQ(spell(mapped), "add(transform(v), c)");
  EXPECT_THAT(gradients(mapped, {v_}), ElementsAre(IsArray({12.0, 27.0, 48.0})));
  const Array slope = grad(cube)(v_);
  EXPECT_EQ(nodes(slope).back(), node(v_));
  EXPECT_THAT(gradients(slope, {v_}), ElementsAre(IsArray({12.0, -18.0, 24.0})));
}

TEST(GradientsTest, LargePendingArraysAreDifferentiated) {
  const Array x = variable(full(100'000, 0.5));
  EXPECT_THAT(gradients(mean(exp(x * 2) + ones(100'000) * x), {x}),
              ElementsAre(IsCloseTo(full(100'000, (2 * std::exp(1.0) + 1) / 100'000))));
}

TEST(GradientsTest, ALoopOverRowsAllocatesLinearly) {
  const Array x = variable(ones({1000, 64}));
  Array y = x(0);
  for (int row = 1; row < 1000; ++row) y = y + x(row);
  reset_stats();
  EXPECT_THAT(gradients(y, {x}), ElementsAre(IsArray(ones({1000, 64}))));
  EXPECT_LT(stats().allocated_bytes, 20 * x.size() * 4);
}

TEST(GradientsTest, ThreadsShareAGraph) {
  const Array x = variable({1, 2});
  const Array shared = vmap([](const Array& e) { return e * e; })(x);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 1; i <= 4; ++i) {
    threads.emplace_back([&, i] {
      const Array y = named(shared, "shared") * i;
      EXPECT_EQ(nodes(y).size(), 4);
      EXPECT_THAT(gradients(y, {x}), ElementsAre(IsArray({2.0 * i, 4.0 * i})));
    });
  }
}

void on_a_small_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, size_t{64} << 10), 0);
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

Array add_halves(Array y, int count) {
  for (int i = 0; i < count; ++i) y = y + 0.5;
  return y;
}

TEST(DeepGraphTest, AMillionNodesAreDifferentiatedCountedAndFreedOnASmallStack) {
  const int64_t before = stats().live_bytes;
  on_a_small_stack([] {
    const Array x = variable(array(1.0, float64));
    const Array y = add_halves(x, 500'000);
    EXPECT_EQ(y.item<double>(), 250'001.0);
    EXPECT_EQ(gradients(y, {x})[0].item<double>(), 1.0);
    EXPECT_EQ(nodes(y).size(), 1'000'001);
  });
  EXPECT_EQ(stats().live_bytes, before);
}

TEST(DeepGraphTest, AGraphIsFreedUnevaluatedOnASmallStack) {
  const int64_t before = stats().live_bytes;
  on_a_small_stack([] {
    add_halves(variable(1.0), 500'000);
    // Views of a pending array stay pending, however many there are.
    Array pending = variable(ones({300, 400})) * 2;
    for (int i = 0; i < 10'000; ++i) pending = pending.T();
  });
  EXPECT_EQ(stats().live_bytes, before);
}

}  // namespace
}  // namespace weft::testing

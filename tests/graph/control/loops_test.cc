// What random programs do not reach: errors, cells, variables, and how often a body is traced.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "weft/graph/graph.h"
#include "weft/graph/nn/nn.h"
#include "weft/ops/generation/generation.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Particle {
  Array place;
  Array speed;
  auto fields() { return std::tie(place, speed); }
  static constexpr std::array field_names = {"place", "speed"};
};

Array power_by_loop(const Array& x, int exponent) {
  return np::fori_loop(0, exponent, [&](const Array&, const Array& p) { return p * x; }, 1.0);
}

// The least power of `x` that reaches 100.
Array power_by_while(const Array& x) {
  return np::while_loop([](const Array& p) { return p < 100; },
                        [&](const Array& p) { return p * x; }, 1.0);
}

TEST(LoopTest, ABodyIsTracedOnceUnderEveryTransform) {
  int traces = 0;
  const auto f = [&](const Array& x) {
    const auto step = [&](const Array&, const Array& p) {
      ++traces;
      return p * x;
    };
    return np::fori_loop(0, 5, step, 1.0);
  };
  const Array two = np::array(2.0);
  EXPECT_THAT(f(two), IsArray(32.0));
  EXPECT_THAT(np::grad(f)(two), IsArray(80.0));
  EXPECT_THAT(np::grad(np::grad(f))(two), IsArray(160.0));
  EXPECT_THAT(np::jvp(f, std::tuple(two), std::tuple(np::array(1.0))).second, IsArray(80.0));
  EXPECT_THAT(np::jit(np::vmap(np::grad(f)))(np::array({1.0, 2.0})), IsArray({5.0, 80.0}));
  EXPECT_EQ(traces, 5);
}

TEST(LoopTest, ASecondCallFindsThePlanOfTheFirst) {
  const auto slope = np::grad([](const Array& x) { return power_by_loop(x, 3); });
  EXPECT_THAT(slope(np::array(2.0)), IsArray(12.0));
  np::reset_stats();
  EXPECT_THAT(slope(np::array(3.0)), IsArray(27.0));
  EXPECT_EQ(np::stats().compilations, 0);
}

TEST(LoopTest, WorkThatNoStepChangesIsDoneOnceBeforeTheLoop) {
  const auto f = [](const Array& x) {
    const auto step = [&](const Array& c, auto) { return std::pair(c * np::exp(x), none); };
    return np::scan(step, x, none, {.length = 1000}).first;
  };
  EXPECT_THAT(np::explain(f, np::ones(3)),
              AllOf(HasSubstr("\n  map over (3,): exp -> float32 (3,)\n"),
                    HasSubstr("\n  loop of 1000 steps -> float32 (3,)\n"),
                    HasSubstr("\n  |   map over (3,): multiply -> float32 (3,)")));
}

TEST(LoopTest, ACapturedNumberThatChangesIsNotPlannedForEachValue) {
  const auto check = [](double factor) {
    const auto scale = [&](const Array& p) { return (p + 7) * factor - 9; };
    const auto shift = [&](const Array& p) { return p + 5 * factor; };
    const auto f = [&](const Array& x) {
      const auto step = [&](const Array& i, const Array& p) {
        return np::cond(i == 0, scale, shift, p * factor);
      };
      return np::cond(x > 0, shift, scale, np::fori_loop(0, 2, step, x));
    };
    const auto [value, slope] = np::value_and_grad(f)(np::array(1.0));
    EXPECT_THAT(value, IsArray(((factor + 7) * factor - 9) * factor + 10 * factor));
    EXPECT_THAT(slope, IsArray(factor * factor * factor));
  };
  for (const double factor : {2.0, 3.0, 4.0}) check(factor);
  np::reset_stats();
  for (const double factor : {6.0, 8.0, 11.0, 2.0}) check(factor);
  EXPECT_EQ(np::stats().compilations, 0);
}

TEST(LoopTest, ChangingACapturedArrayIsAnError) {
  Array count = np::zeros(3);
  const auto tally = [&](const Array&, const Array& c) {
    count.at(0).add(1);
    return c;
  };
  const auto asks_for_a_carry = ThrowsMessage<TraceError>(HasSubstr("a part of the carry"));
  EXPECT_THAT([&] { np::fori_loop(0, 3, tally, 0.0); }, asks_for_a_carry);
  EXPECT_THAT([&] { np::fori_loop(0, 3, np::checkpoint(tally), 0.0); }, asks_for_a_carry);
  EXPECT_THAT([&] { np::cond(false, [&] { count = np::ones(3); }, [] {}); }, asks_for_a_carry);
}

TEST(LoopTest, WithNoStepsTheStartIsTheResult) {
  const auto step = [](const Array& c, const Array& x) { return std::pair(c + x, c); };
  const auto [last, all] = np::scan(step, np::ones(2), np::zeros({0, 2}));
  EXPECT_THAT(last, IsArray({1.0, 1.0}));
  EXPECT_THAT(all, IsArray(np::zeros({0, 2})));
  EXPECT_THAT(np::grad([](const Array& x) { return power_by_loop(x, -3); })(np::array(2.0)),
              IsArray(0.0));
}

TEST(LoopTest, WithNoStepsTheBodyRaisesNoErrorAndAddsNoNan) {
  const Array table = np::ones(3);
  const Array seven = np::array(7);
  const auto f = [&](const Array& x) {
    const auto step = [&](const Array&, const Array& c) { return c * np::sqrt(x) + table(seven); };
    return np::fori_loop(0, 0, step, x);
  };
  EXPECT_THAT(np::grad(f)(np::array(0.0)), IsArray(1.0));
  EXPECT_THAT(np::jit(np::grad(f))(np::array(0.0)), IsArray(1.0));
}

TEST(LoopTest, AWriteToTheCarryLeavesTheStartAlone) {
  const Array start = np::zeros(3) + 1;
  const auto fill = [](const Array& i, Array x) {
    x.at(i) = i * 2;
    return x;
  };
  EXPECT_THAT(np::fori_loop(0, 3, fill, start), IsArray({0.0, 2.0, 4.0}));
  EXPECT_THAT(start, IsArray({1.0, 1.0, 1.0}));
}

TEST(LoopTest, CarriesMayChangePlacesOrBeOneArray) {
  using Pair = std::pair<Array, Array>;
  const auto swap_and_write = [](const Array& i, Pair p) {
    p.first.at(0) = p.first(0) + i + 1;
    return Pair(p.second, p.first);
  };
  const Array zeros = np::zeros(2);
  const auto [a, b] = np::fori_loop(0, 3, swap_and_write, Pair(zeros, zeros));
  EXPECT_THAT(a, IsArray({2.0, 0.0}));
  EXPECT_THAT(b, IsArray({4.0, 0.0}));
}

TEST(LoopTest, ACarryMayBeAVersionOfAnotherThatIsWrittenInPlace) {
  using Versions = std::array<Array, 4>;
  const auto step = [](const Array& i, const Versions& v) {
    Array next = v[0];
    Array same = v[0];
    next.at(i) = v[1](0) + v[2](0) + v[3](0) + 1;
    same.at(i) = v[1](0) + v[2](0) + v[3](0) + 1;
    return Versions{next, same, v[0], next(slice(1, none))};
  };
  for (int steps = 1; steps <= 3; ++steps) {
    Versions expected = {np::ones(3), np::ones(3), np::ones(3), np::ones(2)};
    const Versions actual = np::fori_loop(0, steps, step, expected);
    for (int i = 0; i < steps; ++i) expected = step(np::array(i), expected);
    for (int k = 0; k < 4; ++k) EXPECT_THAT(actual[k], IsArray(expected[k])) << steps << " " << k;
  }
}

TEST(LoopTest, ACarryThatChangesIsAnErrorThatNamesTheLeaf) {
  const Particle start = {np::zeros(2), np::zeros(2)};
  const auto run = [&](const Array& speed) {
    const auto step = [&](const Array&, const Particle& p) { return Particle{p.place, speed}; };
    np::fori_loop(0, 3, step, start);
  };
  EXPECT_THAT([&] { run(np::zeros(3)); },
              ThrowsMessage<ShapeError>("fori_loop: leaf \"speed\" of the carry has shape (2,) at "
                                        "the start, but (3,) after a step"));
  EXPECT_THAT([&] { run(np::zeros(2, int32)); },
              ThrowsMessage<DTypeError>(AllOf(HasSubstr("\"speed\""), HasSubstr("int32"))));

  using Dictionary = std::map<std::string, Array>;
  const auto grow = [](Dictionary d, const Array& x) {
    d["extra"] = x;
    return std::pair(d, none);
  };
  EXPECT_THAT([&] { np::scan(grow, Dictionary{{"a", np::zeros(2)}}, np::ones(4)); },
              ThrowsMessage<ValueError>(
                  "scan: the carry has the leaf \"extra\" after a step, but not at the start"));
}

TEST(LoopTest, SlicesOfDifferentLengthsAreAnErrorThatNamesTheLeaf) {
  const auto step = [](const Array& c, const Particle&) { return std::pair(c, none); };
  EXPECT_THAT([&] { np::scan(step, 0.0, Particle{np::zeros(2), np::zeros(3)}); },
              ThrowsMessage<ShapeError>(HasSubstr("\"speed\" of xs has 3 slices")));
}

TEST(LoopTest, ReadingAValueInABodyIsATraceErrorAndLeavesNothingOpen) {
  const auto step = [](const Array&, const Array& x) { return x.item<float>() > 0 ? x : -x; };
  EXPECT_THAT([&] { np::fori_loop(0, 3, step, 1.0); },
              ThrowsMessage<TraceError>(HasSubstr("cond")));
  EXPECT_THAT(power_by_loop(np::array(2.0), 3), IsArray(8.0));
}

TEST(LoopTest, AnIndexOutOfBoundsInAStepIsAnIndexError) {
  const Array table = np::ones(3);
  const auto step = [&](const Array& i, const Array& sum) { return sum + table(i); };
  EXPECT_THROW(np::fori_loop(0, 4, step, 0.0).item<float>(), IndexError);
}

TEST(LoopTest, AVariableGetsItsGradientThroughLoopsAndBranches) {
  const Array x = np::variable(2.0);
  const auto twice = [](const Array& a) { return 2 * a; };
  const Array y = np::cond(x > 0, twice, np::negative, power_by_loop(x, 3));
  EXPECT_THAT(np::gradients(y, {x})[0], IsArray(24.0));
  EXPECT_EQ(np::node(y).op(), "cond");

  const auto step = [&](const Array& c, const Array& k) {
    return std::tuple(c * x, std::pair(k > 0, c));
  };
  const auto [cube, outputs] = np::scan(step, 1.0, np::arange(3));
  EXPECT_THAT(np::gradients(cube + np::sum(outputs.second * outputs.first), {x})[0], IsArray(17.0));
}

TEST(LoopTest, AVariableGetsItsGradientThroughATransformedLoop) {
  const Array v = np::variable({1.0, 2.0});
  const auto f = [&](const Array& x) {
    return np::fori_loop(0, 2, [&](const Array&, const Array& c) { return c * v; }, x);
  };
  const Array ones = np::ones(2);
  for (const Array& squares :
       {np::grad([&](const Array& x) { return np::sum(f(x)); })(ones),
        np::jvp(f, std::tuple(ones), std::tuple(ones)).second, np::vmap(f)(np::ones({1, 2}))}) {
    EXPECT_THAT(np::gradients(squares, {v})[0], IsArray({2.0, 4.0}));
  }
}

TEST(WhileLoopTest, EachSliceRunsToItsOwnEnd) {
  const Array bases = np::array({2.0, 10.0, 200.0});
  EXPECT_THAT(np::vmap(power_by_while)(bases), IsArray({128.0, 100.0, 200.0}));
  EXPECT_THAT(np::vmap(np::jacobian(power_by_while))(bases), IsArray({448.0, 20.0, 1.0}));
}

TEST(WhileLoopTest, MaxStepsEndsIt) {
  const auto forever = [](const Array&) { return np::array(true); };
  const auto add = [](const Array& n) { return n + 1; };
  EXPECT_THAT(np::while_loop(forever, add, 0, {.max_steps = 7}), IsArray(7));
}

TEST(WhileLoopTest, ReverseModeIsAnErrorThatNamesTheWaysOut) {
  const auto names_them =
      AllOf(HasSubstr("while_loop"), HasSubstr("scan"), HasSubstr("custom_vjp"));
  const Array two = np::array(2.0);
  EXPECT_THAT([&] { np::grad(power_by_while)(two); }, ThrowsMessage<TraceError>(names_them));
  EXPECT_THAT([&] { np::grad(np::jit(power_by_while))(two); },
              ThrowsMessage<TraceError>(names_them));
}

TEST(WhileLoopTest, ReverseModePassesBesideOneThatItDoesNotNeed) {
  const auto f = [](const Array& x) { return x * power_by_while(np::stop_gradient(x)); };
  EXPECT_THAT(np::grad(f)(np::array(2.0)), IsArray(128.0));
  EXPECT_THAT(np::grad(np::jit(f))(np::array(2.0)), IsArray(128.0));
}

TEST(WhileLoopTest, CustomVjpGivesItAGradient) {
  const auto root = [](const Array& a) {
    return np::while_loop([&](const Array& x) { return np::abs(x * x - a) > 1e-6 * a; },
                          [&](const Array& x) { return (x + a / x) / 2; }, a);
  };
  const auto smooth = np::custom_vjp(
      [&](const Array& a) {
        const Array x = root(a);
        return std::pair(x, x);
      },
      [](const Array& x, const Array& dx) { return dx / (2 * x); });
  const Array squares = np::array({4.0, 16.0});
  const auto total = [&](const Array& all) { return np::sum(np::vmap(smooth)(all)); };
  EXPECT_THAT(np::vmap(np::grad(smooth))(squares), IsCloseTo({0.25, 0.125}, 1e-5));
  EXPECT_THAT(np::grad(total)(squares), IsCloseTo({0.25, 0.125}, 1e-5));
  EXPECT_THAT(np::grad(np::jit(total))(squares), IsCloseTo({0.25, 0.125}, 1e-5));
}

TEST(WhileLoopTest, AFinishedSliceRaisesNoError) {
  const Array table = np::array({1.0, 2.0, 4.0});
  using Walk = std::pair<Array, Array>;
  const auto sum_from = [&](const Array& first) {
    const auto step = [&](const Walk& w) { return Walk(w.first + 1, w.second + table(w.first)); };
    return np::while_loop([](const Walk& w) { return w.first < 3; }, step,
                          Walk(first, np::array(0.0)))
        .second;
  };
  EXPECT_THAT(np::vmap(sum_from)(np::array({0, 2, 9})), IsArray({7.0, 4.0, 0.0}));
}

TEST(CondTest, TheBranchNotTakenRaisesNoError) {
  const Array table = np::array({1.0, 2.0, 4.0});
  const auto look_up = [&](const Array& i) {
    return np::cond(i < 3, [&] { return table(i); }, [] { return -1.0; });
  };
  EXPECT_THAT(look_up(np::array(7)), IsArray(-1.0));
  EXPECT_THAT(np::jit(look_up)(np::array(7)), IsArray(-1.0));
  EXPECT_THAT(np::vmap(look_up)(np::array({1, 7})), IsArray({2.0, -1.0}));
  EXPECT_THROW(np::vmap(look_up)(np::array({1, -7})).to_vector<float>(), IndexError);

  const auto doubled = [](const Array& n) {
    return np::cond(n < 1000, [&] { return n * 2; }, [&] { return n; });
  };
  EXPECT_THAT(np::vmap(doubled)(np::array({4, 2'000'000'000})), IsArray({8, 2'000'000'000}));
}

TEST(CondTest, TheBranchNotTakenAddsNoNanToWeightsThatAllSlicesShare) {
  const Array rows = np::array({{1.0, 1.0}, {-1.0, -1.0}, {0.0, 0.0}});
  const auto loss = [&](const Array& w) {
    const auto one = [&](const Array& row) {
      return np::cond(
          row(0) > 0,
          [&] { return np::sum(np::matmul(np::log(row + w(0) - 1), w) + np::sqrt(row * w)); },
          [] { return 0.0; });
    };
    return np::sum(np::vmap(one)(rows));
  };
  // Of the first row alone: 2 * log(w0) * (w0 + w1) + sqrt(w0) + sqrt(w1).
  const Array w = np::array({1.0, 4.0});
  EXPECT_THAT(np::grad(loss)(w), IsCloseTo({10.5, 0.25}));
  EXPECT_THAT(np::jvp(loss, std::tuple(w), std::tuple(np::ones(2))).second, IsCloseTo(10.75));
}

TEST(CondTest, ABranchMayReadWhatItComputesFromCapturedArraysAlone) {
  Array table = np::arange(30'000.0);
  table.at(1) = -5;
  const auto f = [&](const Array& x) {
    const Array part = table(slice(10'000));
    return x * np::sum(part(part < 0)) * np::max(table * 2).item<float>();
  };
  const Array two = np::array(2.0);
  EXPECT_THAT(np::cond(true, f, np::sin, two), IsArray(2.0 * -5 * 59'998));
  EXPECT_THAT(np::grad(np::checkpoint(f))(two), IsArray(-5.0 * 59'998));
}

TEST(CondTest, AConstantOfOneBranchIsNotTakenForAResidualOfTheOther) {
  const auto f = [](const Array& x) {
    const Array positive = x(0) > 0;
    const Array index = np::where(positive, np::array(1), 7);
    const auto pick = [&](const Array& v) { return np::cos(v(index)); };
    const auto lean = np::checkpoint([&](const Array& v) { return np::sin(np::dot(v, x)); });
    return np::cond(positive, pick, lean, x);
  };
  const auto curvature = np::grad([&](const Array& x) {
    return np::jvp(f, std::tuple(x), std::tuple(np::array({0.0, 1.0}))).second;
  });
  // The derivatives of -sin(x1), and of 2 * x1 * cos(x0 * x0 + x1 * x1).
  EXPECT_THAT(np::vmap(curvature)(np::array({{1.0, 0.0}, {-1.0, 0.0}})),
              IsCloseTo({{0.0, -1.0}, {0.0, 2 * std::cos(1.0)}}));
}

TEST(CondTest, BranchesThatDisagreeAreAnErrorThatNamesTheLeaf) {
  const auto of = [](const Array& speed) { return [=] { return Particle{np::zeros(2), speed}; }; };
  EXPECT_THAT([&] { np::cond(true, of(np::zeros(2)), of(np::zeros(3))); },
              ThrowsMessage<ShapeError>(
                  "cond: leaf \"speed\" of the result has shape (2,) if true, but (3,) if false"));
  EXPECT_THAT([&] { np::cond(np::ones(2), np::sin, np::cos, np::array(1.0)); },
              ThrowsMessage<ShapeError>(HasSubstr("use where")));
}

TEST(CaptureTest, ACustomRuleLeavesCapturedArraysTheirDerivatives) {
  const auto f = [](const Array& x, const Array& w) {
    const auto by_vjp = np::custom_vjp([&](const Array& a) { return std::pair(a * w, a); },
                                       [](const Array&, const Array& dy) { return 100 * dy; });
    using One = std::tuple<Array>;
    const auto by_jvp = np::custom_jvp(
        [&](const Array& a) { return a * w * w; },
        [](const One& a, const One& da) { return std::pair(std::get<0>(a), 7 * std::get<0>(da)); });
    return by_vjp(x) + by_jvp(x) + np::checkpoint([&](const Array& a) { return a * w; })(x);
  };
  const Array x = np::array(2.0);
  const Array w = np::array(3.0);
  for (const auto& [by_x, by_w] : {np::grad<0, 1>(f)(x, w), np::grad<0, 1>(np::jit(f))(x, w)}) {
    EXPECT_THAT(by_x, IsArray(110.0));
    EXPECT_THAT(by_w, IsArray(16.0));
  }
  EXPECT_THAT(np::grad([&](const Array& only) { return f(x, only); })(w), IsArray(16.0));
  EXPECT_THAT(np::jvp(f, std::tuple(x, w), std::tuple(np::array(1.0), np::array(1.0))).second,
              IsArray(126.0));
}

TEST(CaptureTest, SecondDerivativesMixACapturedArrayWithTheArguments) {
  using One = std::tuple<Array>;
  const auto by_jvp = [](const Array& w) {
    const auto rule = [w](const One& a, const One& da) {
      return std::pair(std::get<0>(a) * w, std::get<0>(da) * w);
    };
    return np::custom_jvp([&](const Array& a) { return a * w; }, rule)(w * w);
  };
  const auto by_vjp = [](const Array& w) {
    return np::custom_vjp([&](const Array& a) { return std::pair(a * w, w); },
                          [](const Array& factor, const Array& dy) { return dy * factor; })(w * w);
  };
  const auto forward = [](const auto& f) {
    return [=](const Array& x) { return np::jvp(f, std::tuple(x), std::tuple(1.0)).second; };
  };
  const auto check = [&](const auto& cube) {
    const Array two = np::array(2.0);
    EXPECT_THAT(np::grad(np::grad(cube))(two), IsArray(12.0));
    EXPECT_THAT(np::grad(forward(cube))(two), IsArray(12.0));
    EXPECT_THAT(forward(np::grad(cube))(two), IsArray(12.0));
    EXPECT_THAT(forward(forward(cube))(two), IsArray(12.0));
  };
  check(by_jvp);
  check(by_vjp);
  check(np::checkpoint(by_vjp));
  check([&](const Array& w) { return np::sum(np::vmap(by_vjp)(np::reshape(w, {1}))); });
}

TEST(CaptureTest, ARuleMayReturnAViewInsideALoop) {
  const auto turn = np::custom_vjp([](const Array& a) { return std::pair(a.T(), std::tuple()); },
                                   [](const std::tuple<>&, const Array& dy) { return dy.T(); });
  const Array weights = np::array({{1.0, 2.0}, {3.0, 4.0}});
  const auto f = [&](const Array& x) {
    const auto step = [&](const Array&, const Array& c) {
      return np::square(turn(c + 0)) * weights;
    };
    return np::sum(np::fori_loop(0, 1, step, x));
  };
  const Array x = np::array({{5.0, 6.0}, {7.0, 8.0}});
  EXPECT_THAT(np::grad(f)(x), IsArray(2 * x * weights.T()));
}

class Recurrent : public nn::Cell<Recurrent> {
 public:
  explicit Recurrent(bool is_unrolled) : is_unrolled_(is_unrolled) {}

  Array construct(const Array& xs) const {
    const auto step = [&](const Array& h, const Array& x) {
      return np::tanh(dense_(dropout_(h)) + x);
    };
    Array h = np::zeros_like(xs(0));
    if (is_unrolled_) {
      for (const Array& x : xs) h = step(h, x);
      return h;
    }
    const auto lean = np::checkpoint(step);
    return np::scan([&](const Array& c, const Array& x) { return std::pair(lean(c, x), none); }, h,
                    xs)
        .first;
  }

 private:
  bool is_unrolled_;
  const nn::Dense& dense_ = add<nn::Dense>("dense", 3, 3);
  const nn::Dropout& dropout_ = add<nn::Dropout>("dropout", 0.25);
};

TEST(CellTest, ACellInALoopTrainsAsIfItWereUnrolled) {
  const auto train = [](bool is_unrolled) {
    np::random::seed(5);
    Recurrent net(is_unrolled);
    const Array xs = np::randn({6, 4, 3});
    nn::Adam adam({.learning_rate = 0.1});
    const auto loss = [&](const Array& batch) { return np::mean(np::square(net(batch))); };
    const nn::TrainStep step(net, adam, loss);
    for (int i = 0; i < 3; ++i) step(xs);
    return nn::value_and_grad(net, loss)(xs);
  };
  const auto [expected_loss, expected] = train(true);
  const auto [loss, gradients] = train(false);
  EXPECT_THAT(loss, IsCloseTo(expected_loss, 1e-4));
  ASSERT_EQ(gradients.size(), 2);
  for (const auto& [name, gradient] : gradients) {
    EXPECT_THAT(gradient, IsCloseTo(expected.at(name), 1e-4)) << name;
  }
}

TEST(CellTest, ALoopOfTrainingStepsUpdatesTheCellAndTheOptimizer) {
  const auto train = [](bool is_unrolled) {
    np::random::seed(5);
    nn::Dense net(3, 1);
    const Array xs = np::randn({4, 5, 3});
    nn::Adam adam({.learning_rate = 0.1});
    const nn::TrainStep step(net, adam,
                             [&](const Array& x) { return np::mean(np::square(net(x))); });
    if (is_unrolled) {
      for (const Array& x : xs) step(x);
    } else {
      np::scan([&](const Array& c, const Array& x) { return std::pair(c, step(x)); }, 0, xs);
    }
    step(xs(0));
    return net.parameters().at("weight");
  };
  EXPECT_THAT(train(false), IsCloseTo(train(true), 1e-5));
}

TEST(CellTest, AStepSeesTheParametersThatTheStepBeforeLeft) {
  const auto errors = [](bool is_unrolled) {
    np::random::seed(5);
    nn::Dense net(3, 1);
    const Array x = np::randn({5, 3});
    nn::Sgd sgd({.learning_rate = 0.1});
    const auto loss = [&] { return np::mean(np::square(net(x))); };
    const auto step = [&](const Array&, const Array& total) {
      const Array before = loss();
      sgd.update(net, nn::value_and_grad(net, loss)().second);
      return total + before;
    };
    Array total = np::array(0.0);
    if (!is_unrolled) return np::fori_loop(0, 3, step, total);
    for (int i = 0; i < 3; ++i) total = step(total, total);
    return total;
  };
  EXPECT_THAT(errors(false), IsCloseTo(errors(true), 1e-5));
}

TEST(CellTest, AnUpdateUnderVmapIsAnErrorAndChangesNothing) {
  nn::Dense net(3, 1);
  nn::Adam adam;
  const nn::TrainStep step(net, adam, [&](const Array& x) { return np::sum(net(x)); });
  const Array weight = net.parameters().at("weight");
  const auto in_a_loop = [&](const Array& x) {
    return np::fori_loop(0, 2, [&](const Array&, const Array&) { return step(x); }, 0.0);
  };
  const auto says_why = ThrowsMessage<TraceError>(HasSubstr("vmap: each slice would"));
  EXPECT_THAT([&] { np::vmap(std::cref(step))(np::ones({2, 3})); }, says_why);
  EXPECT_THAT([&] { np::vmap(in_a_loop)(np::ones({2, 3})); }, says_why);
  EXPECT_THAT(net.parameters().at("weight"), IsArray(weight));
  EXPECT_EQ(adam.state().at("step").item<int>(), 0);
}

TEST(RandomTest, EachStepOfALoopInsideVmapDrawsNewNumbers) {
  np::random::Generator rng(3);
  const auto draws = [&](const Array& x) {
    const auto step = [&](const Array& c, auto) { return std::pair(c, x + rng.uniform({})); };
    return np::scan(step, 0, none, {.length = 4}).second;
  };
  const auto planned = np::jit(np::vmap(draws));
  const Array all =
      np::stack({np::vmap(draws)(np::zeros(3)), planned(np::zeros(3)), planned(np::zeros(3))});
  EXPECT_EQ(np::unique(all).size(), 36);
}

}  // namespace
}  // namespace weft::testing

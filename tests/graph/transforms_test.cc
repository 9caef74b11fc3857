// The transforms beyond `grad`, and how they nest.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/ops/generation/fill.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Array product(const Array& a, const Array& b) { return a * b; }
Array cubes(const Array& x) { return np::sum(x * x * x); }

// Half floats accumulate in float32, and in a large array only the selected elements are widened.
TEST(AccumulationTest, AFewElementsOfALargeArrayFollowEveryTransform) {
  const auto deposit = [](const Array& base, const Array& indices, const Array& values) {
    Array x = base;
    x.at(indices).add(values);
    x.at(indices).max(values * 2);
    return x(np::slice(3));
  };
  const Array base = np::ones(1000, float16);
  const Array indices = np::array({2, 0, -998});
  const Array values = np::array({3, 4, 2.5}, float16);
  const Array expected = np::array({8, 1, 6.5}, float16);
  EXPECT_THAT(np::jit(deposit)(base, indices, values), IsArray(expected));
  EXPECT_THAT(np::vmap(deposit, {.in_axes = {none, 0, none}})(
                  base, np::array({{2, 0, 2}, {1, 1, 1}}), values),
              IsArray(np::array({{8, 1, 6.5}, {1, 10.5, 1}}, float16)));
  const auto total = [&](const Array& b, const Array& v) {
    return np::sum(deposit(b, indices, v));
  };
  const auto [by_base, by_values] = np::grad<0, 1>(total)(base, values);
  EXPECT_THAT(by_base(np::slice(4)), IsArray(np::array({0, 1, 1, 0}, float16)));
  EXPECT_THAT(by_values, IsArray(np::array({1, 2, 1}, float16)));
  EXPECT_THAT(np::jvp(total, std::tuple(base, values), std::tuple(base, values)).second,
              IsArray(np::array(15.5, float16)));
}

TEST(IterationTest, RowsFollowEveryTransform) {
  const auto product_of_rows = [](const Array& x) {
    Array result = np::array(1.0);
    for (const Array& row : x) result = result * row;
    return result;
  };
  EXPECT_THAT(np::jit(np::vmap(np::grad(product_of_rows)))(np::array({{2.0, 3.0}, {4.0, 5.0}})),
              IsArray({{3.0, 2.0}, {5.0, 4.0}}));
}

TEST(VjpTest, APullbackServesManyCotangents) {
  const auto [value, pullback] = np::vjp(product, np::array({1.0, 2.0}), 3.0);
  EXPECT_THAT(value, IsArray({3.0, 6.0}));
  for (const double scale : {1.0, 2.0}) {
    const auto [by_a, by_b] = pullback(np::array({scale, 0.0}));
    EXPECT_THAT(by_a, IsArray({3 * scale, 0.0}));
    EXPECT_THAT(by_b, IsArray(scale));
  }
  EXPECT_THAT([copy = pullback] { copy(np::ones(3)); },
              ThrowsMessage<ShapeError>(HasSubstr("vjp: the cotangent")));
}

TEST(JvpTest, PushesTangentsToEveryResult) {
  const auto f = [](const Array& a, const Array& b) {
    return std::tuple(a * b, a > 1, np::ones(1));
  };
  const auto [value, tangent] =
      np::jvp(f, std::tuple(np::array({1.0, 2.0}), 3.0), std::tuple(np::ones(2), 10.0));
  EXPECT_THAT(std::get<0>(value), IsArray({3.0, 6.0}));
  EXPECT_THAT(std::get<0>(tangent), IsArray({13.0, 23.0}));
  EXPECT_THAT(std::get<1>(tangent), IsArray({false, false}));
  EXPECT_THAT(std::get<2>(tangent), IsArray({0.0}));
}

TEST(JacobianTest, HasTheResultsShapeThenTheArguments) {
  const Array tall = np::arange(6.0).reshape({3, 2});
  for (const Array& matrix : {tall, tall.T()}) {
    const auto f = [&](const Array& x) { return np::matmul(matrix, x); };
    EXPECT_THAT(np::jacobian(f)(np::ones(matrix.shape(1))), IsArray(matrix));
  }
  EXPECT_THAT(np::hessian(cubes)(np::array({1.0, 2.0})), IsArray({{6.0, 0.0}, {0.0, 12.0}}));
}

TEST(JacobianTest, TreesOnBothSidesGiveBlocksByName) {
  const auto f = [](const std::pair<Array, Array>& p) { return p.first * p.first * p.second; };
  const auto blocks = np::hessian(f)(std::pair(np::array(3.0), np::array(5.0)));
  EXPECT_THAT(blocks.at("0").first, IsArray(10.0));
  EXPECT_THAT(blocks.at("0").second, IsArray(6.0));
  EXPECT_THAT(blocks.at("1").second, IsArray(0.0));
}

TEST(StopGradientTest, HoldsUnderEveryTransform) {
  const auto f = [](const Array& x) { return x * np::stop_gradient(x * x); };
  const Array x = np::array({2.0, 3.0});
  EXPECT_THAT(np::jit(np::grad(f))(2.0), IsArray(4.0));
  EXPECT_THAT(np::vmap(np::grad(f))(x), IsArray({4.0, 9.0}));
  EXPECT_THAT(np::grad([&](const Array& y) { return np::sum(np::vmap(f)(y)); })(x),
              IsArray({4.0, 9.0}));
  EXPECT_THAT(np::grad(np::grad(f))(2.0), IsArray(0.0));
}

// a * b, with a derivative by `a` that is deliberately a * a * b.
auto odd_product() {
  return np::custom_vjp(
      [](const Array& a, const Array& b) { return std::pair(a * b, std::pair(a, b)); },
      [](const std::pair<Array, Array>& saved, const Array& g) {
        const auto& [a, b] = saved;
        return std::tuple(g * a * a * b, g * a);
      });
}

TEST(CustomVjpTest, TheRuleServesBothModesAndHigherOrders) {
  const auto f = odd_product();
  EXPECT_THAT(np::grad(f)(3.0, np::array(2.0)), IsArray(18.0));
  EXPECT_THAT(np::jit(np::grad(f))(3.0, np::array(2.0)), IsArray(18.0));
  EXPECT_THAT(np::jvp(f, std::tuple(3.0, 2.0), std::tuple(1.0, 1.0)).second, IsArray(21.0));
  EXPECT_THAT(np::grad(np::grad(f))(3.0, np::array(2.0)), IsArray(12.0));
}

TEST(CustomVjpTest, TheRuleSurvivesVmap) {
  const auto total = [](const Array& a, const Array& b) {
    return np::sum(np::vmap(odd_product(), {.in_axes = {0, np::none}})(a, b));
  };
  const auto [by_a, by_b] = np::grad<0, 1>(total)(np::array({1.0, 3.0}), 2.0);
  EXPECT_THAT(by_a, IsArray({2.0, 18.0}));
  EXPECT_THAT(by_b, IsArray(4.0));
}

TEST(CustomVjpTest, SeveralResultsShareOneBackwardCall) {
  int calls = 0;
  const auto f = np::custom_vjp(
      [](const Array& x) { return std::pair(std::tuple(x, x > 0, x * np::ones(2)), x); },
      [&](const Array&, const auto& g) {
        ++calls;
        return 10 * std::get<0>(g) + np::sum(std::get<2>(g));
      });
  const auto total = [&](const Array& x) {
    const auto [a, positive, b] = f(x);
    return a * positive + np::sum(b);
  };
  EXPECT_THAT(np::grad(total)(1.0), IsArray(12.0));
  EXPECT_EQ(calls, 1);
}

Array scaled_by_capture(const Array& captured, const Array& x) {
  return np::custom_vjp([&](const Array& a) { return std::pair(a * captured, captured); },
                        [](const Array& factor, const Array& g) { return g * factor; })(x);
}

TEST(CustomVjpTest, ACapturedArrayGetsItsOrdinaryDerivative) {
  const auto f = [](const Array& w, const Array& x) { return scaled_by_capture(w * w, x); };
  const auto mapped = [&](const Array& w, const Array& x) { return np::sum(np::vmap(f)(w, x)); };
  const Array x = np::array(3.0);
  EXPECT_THAT(np::grad(f)(2.0, x), IsArray(12.0));
  EXPECT_THAT(np::jit(np::grad(f))(2.0, x), IsArray(12.0));
  EXPECT_THAT(np::jvp(f, std::tuple(2.0, x), std::tuple(1.0, 1.0)).second, IsArray(16.0));
  EXPECT_THAT(np::grad(mapped)(np::ones(2), np::ones(2)), IsArray({2.0, 2.0}));
}

TEST(CustomVjpTest, ACapturedArrayThatIsNotDifferentiatedDoesNoHarm) {
  const auto by_x = np::grad<1>(scaled_by_capture);
  const Array w = np::array({2.0, 5.0});
  const auto mapped = [](const Array& ws, const Array& xs) {
    return np::sum(np::vmap(scaled_by_capture)(ws, xs));
  };
  const auto stopped = [](const Array& x) { return scaled_by_capture(np::stop_gradient(x), x); };
  EXPECT_THAT(np::jit(by_x)(w(0), 3.0), IsArray(2.0));
  EXPECT_THAT(np::vmap(by_x)(w, np::ones(2)), IsArray(w));
  EXPECT_THAT(np::jit(np::grad<1>(mapped))(w, np::ones(2)), IsArray(w));
  EXPECT_THAT(np::jit(np::grad(stopped))(3.0), IsArray(3.0));
  EXPECT_THAT(np::grad([&](const Array& at) { return by_x(at, 3.0); })(2.0), IsArray(1.0));
}

TEST(ViewTest, OneThatWouldLoseTheDerivativeIsATraceError) {
  const auto first = [](const Array& x) { return np::sum(x.view(np::float16)(np::slice(1, 2))); };
  EXPECT_THAT([&] { np::grad(first)(np::ones(2)); },
              ThrowsMessage<TraceError>(HasSubstr("stop_gradient")));
  const auto scaled = [&](const Array& x) { return np::sum(x) * first(np::stop_gradient(x)); };
  EXPECT_THAT(np::grad(scaled)(np::array({3.0, 4.0})), IsArray({2.125, 2.125}));
}

TEST(ViewTest, OneOfPairsAsComplexNumbersKeepsTheDerivative) {
  const auto first = [](const Array& x) { return np::sum(np::real(x.view("complex64"))); };
  EXPECT_THAT(np::grad(first)(np::ones(2)), IsArray({1.0, 0.0}));
}

// 2 x, whose backward function solves `u = g + u / 2` by iteration, with `step` for each round.
template <class Step>
auto doubling(Step step) {
  return np::custom_vjp([](const Array& x) { return std::pair(2 * x, std::tuple()); },
                        [step](const std::tuple<>&, const Array& g) {
                          Array u = 0 * g;
                          for (int i = 0; i < 40; ++i) u = step(u, g + u / 2);
                          return u;
                        });
}

TEST(CustomVjpTest, ALoopThatWatchesItsResidualIsNotTakenForZero) {
  const auto is_done = [](const Array& u, const Array& next) {
    return np::max(np::abs(next - u)) < 1e-9;
  };
  const auto fixed = doubling([](const Array&, const Array& next) { return next; });
  const auto reading =
      doubling([&](const Array& u, const Array& next) { return is_done(u, next) ? u : next; });
  const auto masked = doubling(
      [&](const Array& u, const Array& next) { return u + (!is_done(u, next)) * (next - u); });
  const auto forward = [](const auto& f) {
    return np::jvp(f, std::tuple(1.0), std::tuple(1.0)).second;
  };
  EXPECT_THAT(forward(fixed), IsArray(2.0));
  EXPECT_THAT(np::grad(reading)(1.0), IsArray(2.0));
  EXPECT_THAT([&] { forward(reading); },
              ThrowsMessage<TraceError>(HasSubstr("backward is traced")));
  EXPECT_THAT([&] { forward(masked); }, ThrowsMessage<TraceError>(HasSubstr("linear")));
  EXPECT_THROW(np::jacobian([&](const Array& x) { return reading(x) * np::ones(2); })(1.0),
               TraceError);
  EXPECT_THROW(np::hessian([&](const Array& x) { return np::square(reading(x)); })(0.0),
               TraceError);
}

TEST(CustomVjpTest, ForwardModeFollowsAClipAndANestedPullback) {
  const auto f = np::custom_vjp([](const Array& x) { return std::pair(x * x * x, x); },
                                [](const Array& x, const Array& g) {
                                  const auto cube = [](const Array& y) { return y * y * y; };
                                  return np::vjp(cube, x).second(np::clip(g, -1, 1));
                                });
  EXPECT_THAT(np::jvp(f, std::tuple(2.0), std::tuple(1.0)).second, IsArray(12.0));
}

TEST(CustomVjpTest, AWrongCotangentIsNamed) {
  const auto f = np::custom_vjp([](const Array& x) { return std::pair(x, x); },
                                [](const Array&, const Array&) { return np::ones(2); });
  EXPECT_THAT([&] { np::grad(f)(1.0); },
              ThrowsMessage<ShapeError>(HasSubstr("backward returned shape (2,)")));
}

TEST(GradOperationTest, TakesASeedAndDefaultsToTheFirstArgument) {
  const Array a = np::array({1.0, 2.0});
  EXPECT_THAT(np::GradOperation()(product)(a, np::arange(2)),
              ::testing::ElementsAre(IsArray({0.0, 1.0})));
  EXPECT_THAT(np::GradOperation({.sens_param = true})(product)(a, a, a * 10),
              ::testing::ElementsAre(IsArray({10.0, 40.0})));
  EXPECT_THROW(np::GradOperation({.sens_param = true})(product)(a, a), ValueError);
}

TEST(VmapTest, MapsTheAxesThatItIsToldTo) {
  const Array x = np::arange(6).reshape({2, 3});
  const auto f = [](const Array& column, const Array& whole, int n) {
    return std::pair(column * n + whole, whole);
  };
  const auto [sums, wholes] =
      np::vmap(f, {.in_axes = {-1, np::none, np::none}, .out_axes = 1})(x, np::array({10, 20}), 2);
  EXPECT_THAT(sums, IsArray({{10, 12, 14}, {26, 28, 30}}));
  EXPECT_THAT(wholes, IsArray({{10, 10, 10}, {20, 20, 20}}));
}

TEST(VmapTest, NestsIntoAnOuterProduct) {
  const auto outer =
      np::vmap(np::vmap(product, {.in_axes = {np::none, 0}}), {.in_axes = {0, np::none}});
  EXPECT_THAT(np::jit(outer)(np::array({1, 2}), np::array({3, 4, 5})),
              IsArray({{3, 4, 5}, {6, 8, 10}}));
}

TEST(VmapTest, ASharedArgumentHasOneCotangentForAllExamples) {
  const Array shared = np::ones({100, 100});
  const auto check = [&](const auto& f, const Array& batch, double expected) {
    const auto total = [&](const Array& w) {
      return np::sum(np::vmap(f, {.in_axes = {np::none, 0}})(w, batch));
    };
    np::eval(shared, batch);
    np::reset_stats();
    EXPECT_THAT(np::grad(total)(shared), IsArray(np::full({100, 100}, expected)));
    EXPECT_LE(np::stats().allocated_bytes, 20 * shared.size() * 4);
  };
  check([](const Array& w, const Array& row) { return w(row); }, np::arange(100), 1.0);
  check([](const Array& w, const Array& x) { return np::matmul(w, x); }, shared, 100.0);
}

TEST(VmapTest, ASharedMatrixMultipliesEachExample) {
  const auto f = [](const Array& x) { return np::matmul(np::array({{1, 2}, {3, 4}, {5, 6}}), x); };
  EXPECT_THAT(np::vmap(f)(np::arange(8).reshape({2, 2, 2})),
              IsArray({{{4, 7}, {8, 15}, {12, 23}}, {{16, 19}, {36, 43}, {56, 67}}}));
}

TEST(VmapTest, MisuseIsNamed) {
  EXPECT_THROW(np::vmap(product)(np::ones(2), np::ones(3)), ShapeError);
  EXPECT_THROW(np::vmap(product, {.in_axes = {0}})(np::ones(2), np::ones(2)), ValueError);
  EXPECT_THROW(np::vmap(product, {.in_axes = {np::none, np::none}})(np::ones(2), np::ones(2)),
               ValueError);
  EXPECT_THROW(np::vmap(np::tanh)(np::array(1.0)), IndexError);
  EXPECT_THROW(np::vmap([](const Array& x) { return x(x > 0); })(np::ones({2, 2})), TraceError);
}

TEST(VmapTest, AnArrayThatEscapesIsATraceError) {
  Array escaped;
  np::vmap([&](const Array& x) { return escaped = x + 1; })(np::ones(2));
  EXPECT_THAT([&] { escaped + 1; }, ThrowsMessage<TraceError>(HasSubstr("escaped")));
}

TEST(VmapTest, EachSliceOfEachCallDrawsOtherNumbers) {
  np::random::Generator rng(1);
  const auto draw = [&](const Array&) {
    return np::concatenate({rng.uniform({2}), rng.normal({2}), np::rand({2})});
  };
  const auto nested = np::vmap(np::vmap(draw));
  const auto planned = np::jit(nested);
  const Array x = np::zeros({3, 4});
  const Array all = np::stack({nested(x), nested(x), planned(x), planned(x)});
  EXPECT_EQ(np::unique(all).size(), all.size());

  const auto restarted = [&](const auto& f) {
    rng = np::random::Generator(1);
    np::random::seed(2);
    return f(x);
  };
  EXPECT_THAT(restarted(planned), HasBitsOf(restarted(nested)));
}

TEST(VmapTest, AGeneratorThatTheFunctionMakesOrCopiesRepeatsAsInALoop) {
  np::random::Generator rng(1);
  const auto f = [&](const Array&) {
    np::random::Generator copy = rng;
    return std::tuple(np::random::Generator(7).uniform({2}), rng.uniform({2}), copy.uniform({2}));
  };
  const auto [fixed, drawn, repeated] = np::vmap(f)(np::zeros(3));
  EXPECT_THAT(fixed, IsArray(np::full({3, 2}, np::random::Generator(7).uniform({2}))));
  EXPECT_THAT(repeated, HasBitsOf(drawn));
}

TEST(VmapTest, AGeneratorThatTheFirstCallMakesAndKeepsGivesEachSliceOtherNumbers) {
  std::optional<np::random::Generator> rng;
  const auto nested = np::vmap(np::vmap([&](const Array&) {
    if (!rng) rng.emplace(1);
    return rng->uniform({2});
  }));
  const auto three_calls = [&](const auto& f) {
    rng.reset();
    const Array x = np::zeros({3, 4});
    return np::stack({f(x), f(x), f(x)});
  };
  const Array plain = three_calls(nested);
  EXPECT_EQ(np::unique(plain).size(), plain.size());
  EXPECT_THAT(three_calls(np::jit(nested)), HasBitsOf(plain));
}

Array where_positive(const Array& x, const Piece& piece) {
  return np::piecewise(x, {x > 0}, {piece});
}

TEST(PiecewiseTest, APieceThatIsNotElementwiseIsATraceError) {
  const Array x = np::array({-4.0, 1.0, 3.0});
  const std::vector<Piece> pieces = {
      [](const Array& v) { return v - np::mean(v); },
      [](const Array& v) { return np::max(v); },
      [](const Array& v) { return np::cumsum(v); },
      [](const Array& v) { return np::flip(v); },
      [](const Array& v) { return v - v(0); },
      [](const Array& v) { return v / v.size(); },
      [](const Array& v) { return v.size(); },
      [](const Array& v) { return v + np::arange(v.size()); },
      [&](const Array& v) { return v * x; },
  };
  for (const Piece& piece : pieces) {
    const auto f = [&](const Array& y) { return where_positive(y, piece); };
    const auto by_mask = [&](const Array& mask) { return np::piecewise(x, {mask}, {piece}); };
    EXPECT_THAT([&] { np::jit(f)(x); }, ThrowsMessage<TraceError>(HasSubstr("elementwise")));
    EXPECT_THROW(np::vmap(f)(np::stack({x, x})), TraceError);
    EXPECT_THROW(np::jit(by_mask)(x > 0), TraceError);
  }
}

TEST(PiecewiseTest, AnElementwisePieceGivesThePlainResult) {
  const Array x = np::array({{-4.0, 1.0}, {3.0, 0.5}});
  const Array table = np::array({1.0, 2.0, 4.0, 8.0, 16.0});
  const auto f = [&](const Array& y, const Array& scale) {
    return std::vector{
        where_positive(y, [&](const Array& v) { return np::exp(v) * np::sum(scale * 2); }),
        where_positive(y, [](const Array& v) { return 2 * np::ones_like(v); }),
        where_positive(y, [&](const Array& v) { return table(v.astype(np::int32)); }),
        where_positive(y, [&](const Array& v) { return np::searchsorted(table * table, v); }),
        where_positive(y, [&](const Array& v) { return np::polyval(table, np::clip(v, 0, 2)); }),
    };
  };
  const std::vector<Array> plain = f(x, table);
  const std::vector<Array> planned = np::jit(f)(x, table);
  for (size_t i = 0; i < plain.size(); ++i) EXPECT_THAT(planned[i], HasBitsOf(plain[i])) << i;
}

TEST(NestingTest, AnExceptionEndsEveryTraceAndRestoresTheContext) {
  const auto fail = [](const Array&) -> Array {
    const np::ScopedContext scope({.precision = np::Precision::numpy});
    throw std::out_of_range("mine");
  };
  const auto fail_backward = np::custom_vjp([](const Array& x) { return std::pair(x, x); },
                                            [&](const Array& x, const Array&) { return fail(x); });
  const Array x = np::ones(2);
  EXPECT_THROW(np::jit(np::vmap(np::grad(fail)))(x), std::out_of_range);
  EXPECT_THROW(np::jit(np::vmap(np::grad(fail_backward)))(x), std::out_of_range);
  EXPECT_THROW(np::jvp(fail, std::tuple(x), std::tuple(x)), std::out_of_range);

  EXPECT_EQ(np::ones(1).dtype(), np::float32);
  // Inside a trace that was left open, `jit` would plan nothing.
  np::reset_stats();
  EXPECT_THAT(np::jit(cubes)(x), IsArray(2.0));
  EXPECT_EQ(np::stats().compilations, 1);
  EXPECT_THAT([&] { np::sum(x, 1); }, ThrowsMessage<IndexError>(::testing::StartsWith("sum: ")));
}

TEST(NestingTest, EveryOrderAgrees) {
  const Array x = np::array({{1.0, 2.0}, {3.0, 4.0}});
  const auto summed = [](const auto& f) { return [f](const Array& y) { return np::sum(f(y)); }; };
  const auto expected = IsArray(3 * x * x);
  EXPECT_THAT(np::jit(np::vmap(np::grad(cubes)))(x), expected);
  EXPECT_THAT(np::vmap(np::jit(np::grad(cubes)))(x), expected);
  EXPECT_THAT(np::vmap(np::grad(np::jit(cubes)))(x), expected);
  EXPECT_THAT(np::grad(summed(np::jit(np::vmap(cubes))))(x), expected);
  EXPECT_THAT(np::jit(np::grad(summed(np::vmap(cubes))))(x), expected);
  EXPECT_THAT(np::jit(np::vmap(np::hessian(cubes)))(x)(1), IsArray({{18.0, 0.0}, {0.0, 24.0}}));
}

}  // namespace
}  // namespace weft::testing

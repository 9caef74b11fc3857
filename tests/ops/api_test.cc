// The spellings that users type, through the umbrella header. Braces can pick another overload
// without a word, and not the same one under each compiler, so every call is checked by its result.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <tuple>
#include <vector>

#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace {

using np::Array;
using np::Shape;
using np::testing::IsArray;
using np::testing::IsCloseTo;
using testing::ElementsAre;
using testing::Key;

TEST(ApiTest, OptionsMayFollowAnyPositionalArgument) {
  const Array x = np::array({{1.0, 2.0}, {3.0, 6.0}});
  EXPECT_THAT(np::sum(x, {0, 1}, {.keepdims = true}), IsArray(np::full({1, 1}, 12.0)));
  EXPECT_THAT(np::sum(x, {.initial = 1}), IsArray(13.0));
  EXPECT_THAT(np::var(x, {.ddof = 1}), IsCloseTo(14.0 / 3));
  EXPECT_THAT(np::max(x, {.initial = 7}), IsArray(7.0));
  EXPECT_EQ(np::argmax(x, {.keepdims = true}).shape(), Shape({1, 1}));
  EXPECT_EQ(np::all(x, {.keepdims = true}).shape(), Shape({1, 1}));
  EXPECT_EQ(np::norm(x, {.keepdims = true}).shape(), Shape({1, 1}));
  EXPECT_EQ(np::linalg::norm(x, 1, {.keepdims = true}).shape(), Shape({1, 1}));
  EXPECT_THAT(np::average(x(1), {.weights = {1, 2}}), IsArray(5.0));
  EXPECT_THAT(np::quantile(x, 0.5, {.method = "lower"}), IsArray(2.0));
  EXPECT_THAT(np::diff(x(0), {.prepend = 0}), IsArray({1.0, 1.0}));
  EXPECT_THAT(np::diff(x(0), 1, {.append = 0}), IsArray({1.0, -2.0}));
  EXPECT_THAT(np::gradient(x, {.axis = 0}), ElementsAre(IsArray({{2.0, 4.0}, {2.0, 4.0}})));
  EXPECT_THAT(np::trapz(x, {.axis = 0}), IsArray({2.0, 4.0}));
  EXPECT_THAT(np::cov(x(1), {.ddof = 0}), IsArray(2.25));
  EXPECT_THAT(np::sort(x(0), {.descending = true}), IsArray({2.0, 1.0}));
  EXPECT_THAT(np::linspace(0, 1, 2, {.endpoint = false}), IsArray({0.0, 0.5}));
  EXPECT_THAT(np::logspace(0, 3, {.base = 2})(-1), IsCloseTo(8.0));
  EXPECT_THAT(np::vander(x(1), {.increasing = true}), IsArray({{1.0, 3.0}, {1.0, 6.0}}));
  EXPECT_THAT(np::pad({1}, 1, {.constant_values = {7, 8}}), IsArray({7, 1, 8}));
  EXPECT_EQ(np::linalg::matrix_rank(np::eye(2), {.rtol = 2}).item<int>(), 0);
  EXPECT_EQ(np::trace(x, 1, {.dtype = np::int8}).dtype(), np::int8);
  EXPECT_EQ(np::clip(x, 2, {.dtype = np::float64}).dtype(), np::float64);
  EXPECT_EQ(np::zeros_like(x, {.shape = 3}).shape(), Shape({3}));
}

TEST(ApiTest, BracesMeanWhatPythonsListsDo) {
  const Array x = np::arange(4).reshape({2, 2});
  const size_t one = 1;
  EXPECT_THAT(np::pad(x, {{one, 0}, {0, 2}}, "reflect"),
              IsArray({{2, 3, 2, 3}, {0, 1, 0, 1}, {2, 3, 2, 3}}));
  EXPECT_THAT(np::split(np::arange(3), {one}), ElementsAre(IsArray({0}), IsArray({1, 2})));
  EXPECT_THAT(np::concatenate({x(0), {7}}, np::none), IsArray({0, 1, 7}));
  EXPECT_THAT(np::tensordot(x, x, {{0}, {one}}), IsArray({{2, 6}, {3, 11}}));
  EXPECT_THAT(np::mgrid({{0, 2}, {0, 1}}), IsArray({{{0}, {1}}, {{0}, {0}}}));
  EXPECT_THAT(np::meshgrid({x(0), {5}}, {.indexing = "ij"})[0], IsArray({{0}, {1}}));
}

TEST(ApiTest, AtLeastGivesSeveralResultsForAListOfArrays) {
  const Array row = np::arange(2);
  EXPECT_THAT(np::atleast_2d({row, row(1)}),
              ElementsAre(IsArray({{0, 1}}), IsArray(np::ones({1, 1}, np::int32))));
  EXPECT_THAT(np::atleast_1d(std::vector{row(1)}), ElementsAre(IsArray({1})));
  EXPECT_EQ(np::atleast_3d({1, 2}).shape(), Shape({1, 2, 1}));
}

TEST(ApiTest, SeveralResultsBindInNumpysOrderAndUnderItsNames) {
  const auto [counts, edges] = np::histogram({0.1, 0.6, 0.7, 2.0}, 2, {.range = {0, 1}});
  EXPECT_THAT(counts, IsArray(np::array({1, 2}, np::int64)));
  EXPECT_THAT(edges, IsArray({0.0, 0.5, 1.0}));
  EXPECT_THAT(np::histogram({0, 10}, {.density = true}).hist(0), IsCloseTo(0.5));
  EXPECT_EQ(np::histogram({0, 10}, {.density = np::none}).hist.dtype(), np::int64);

  const Array m = np::diag({-3.0, 2.0});
  const auto [u, s, vh] = np::linalg::svd(m, {.full_matrices = false});
  EXPECT_THAT(np::matmul(u * s, vh), IsCloseTo(m));
  EXPECT_THAT(np::linalg::eigh(m).eigenvalues, IsCloseTo({-3.0, 2.0}));
  EXPECT_THAT(np::linalg::slogdet(m).sign, IsArray(-1.0));
  const auto [q, k, v] = np::unpack<3>(np::split(np::arange(3), 3, -1));
  EXPECT_THAT(v, IsArray({2}));
}

TEST(ApiTest, RandomCallsTakeShapesAndOptions) {
  np::random::Generator rng(42);
  const size_t n = 3;
  EXPECT_EQ(np::rand({2, n}).shape(), Shape({2, 3}));
  EXPECT_THAT(np::randint(4, 5, {2}), IsArray(np::full(2, 4, np::int64)));
  EXPECT_THAT(rng.normal({2}, {.loc = 5, .scale = 0}), IsArray({5.0, 5.0}));
  EXPECT_THAT(rng.choice(np::array({7}), {n}), IsArray({7, 7, 7}));
  EXPECT_THAT(rng.choice({4, 5}, {.p = {0, 1}}), IsArray(5));
  EXPECT_THAT(np::sort(rng.permutation(n)), IsArray(np::arange(3, np::int64)));
}

TEST(ApiTest, TransformsTakeLambdasAndFunctionNames) {
  const auto loss = [](const Array& w, const Array& x) { return np::sum(np::tanh(np::dot(x, w))); };
  const Array w = np::zeros(2);
  const Array x = np::array({1.0, 2.0});
  const auto [dw, dx] = np::grad<0, 1>(loss)(w, x);
  EXPECT_THAT(dw, IsArray(x));
  EXPECT_THAT(np::jit(np::grad(loss))(w, x), IsArray(x));
  const auto [out, tangent] = np::jvp(loss, std::tuple(w, x), std::tuple(x, w));
  EXPECT_THAT(tangent, IsArray(5.0));
  EXPECT_THAT(np::vmap(loss, {.in_axes = {np::none, 0}})(w, np::ones({3, 2})),
              IsArray(np::zeros(3)));
  EXPECT_THAT(np::jacobian(np::tanh)(w), IsArray(np::eye(2)));
  EXPECT_THAT(np::GradOperation({.get_all = true})(loss)(w, x),
              ElementsAre(IsArray(x), IsArray(w)));
  const Array v = np::variable(np::array({2, -3}), "v");
  EXPECT_THAT(np::gradients(np::where(v > 0, v, 0), {v}), ElementsAre(IsArray({1.0, 0.0})));
}

class Net : public np::nn::Cell<Net> {
 public:
  Array construct(const Array& x) const { return out_(norm_(pool_(conv_(x)))); }

 private:
  np::nn::Conv2d& conv_ = add<np::nn::Conv2d>("conv", 1, 2, {3, 1});
  np::nn::MaxPool2d& pool_ = add<np::nn::MaxPool2d>("pool", {1, 2});
  np::nn::LayerNorm& norm_ = add<np::nn::LayerNorm>("norm", {2, 3}, {.bias = false});
  np::nn::Dense& out_ = add<np::nn::Dense>("out", 3, 5, {.bias = false});
};

TEST(ApiTest, CellsTakeSizesAndOptionsInBraces) {
  const Net net;
  EXPECT_EQ(net(np::ones({1, 1, 4, 6})).shape(), Shape({1, 2, 2, 5}));
  EXPECT_THAT(net.parameters(), ElementsAre(Key("conv.bias"), Key("conv.weight"),
                                            Key("norm.weight"), Key("out.weight")));
}

}  // namespace

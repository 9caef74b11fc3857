// Derivatives where a part of the function is singular: each is right or not finite, and a part
// that was not taken does no harm.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/nn/functions.h"
#include "weft/graph/vmap.h"
#include "weft/ops/generation/diagonal.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/linalg/linalg.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/long_form.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

using Function = std::function<Array(const Array&)>;
using X = const Array&;

// By central differences, with the axes of `x` last.
Function differenced(const Function& f) {
  return [f](X x) {
    constexpr double kStep = 1e-4;
    std::vector<Array> slopes;
    for (int64_t i = 0; i < x.size(); ++i) {
      const Array nudge = (arange(x.size()) == i).reshape(x.shape()) * kStep;
      slopes.push_back((f(x + nudge) - f(x - nudge)) / (2 * kStep));
    }
    Shape shape = slopes[0].shape();
    shape.append(x.shape());
    return stack(slopes, -1).reshape(shape);
  };
}

enum class Verdict : uint8_t { kRight, kRightOrNotFinite };

class SingularTest : public ::testing::Test {
 protected:
  // Compares the derivatives of the scalar `f`, in both modes and twice over, with the differences
  // of `smooth`, which is the same function without the singular parts.
  void check(const Function& f, const Function& smooth, X x, Verdict verdict) {
    const Array gradient = differenced(smooth)(x);
    const Array curvature = differenced(differenced(smooth))(x);
    const Array tangent = random_.normal(x.shape());
    const Array along = matmul(curvature.reshape({x.size(), x.size()}), ravel(tangent));
    const auto compare = [&](const char* what, X actual, X expected) {
      const Array is_right = abs(actual - expected) <= 1e-4 * (1 + max(abs(expected)));
      const Array is_excused = (!(abs(actual) < inf)) & (verdict == Verdict::kRightOrNotFinite);
      EXPECT_TRUE(min(is_right | is_excused)) << what << " at\n"
                                              << x << "\nis\n"
                                              << actual << "\nbut should be\n"
                                              << expected;
      right_ += sum(is_right).item<int>();
      excused_ += sum(is_excused).item<int>();
    };
    const auto forward = [&](const Function& g) {
      return jvp(g, std::tuple(x), std::tuple(tangent)).second;
    };
    const Function slope = [&](X at) { return jvp(f, std::tuple(at), std::tuple(tangent)).second; };
    compare("grad", grad(f)(x), gradient);
    compare("jit of grad", jit(grad(f))(x), gradient);
    compare("jvp", slope(x), sum(gradient * tangent));
    compare("hessian", hessian(f)(x), curvature);
    compare("jvp of grad", ravel(forward(grad(f))), along);
    compare("grad of jvp", ravel(grad(slope)(x)), along);
    compare("jvp of jvp", forward(slope), sum(along * ravel(tangent)));
  }
  void expect_right(const Function& f, X x) { check(f, f, x, Verdict::kRight); }

  template <class T>
  const T& any_of(const std::vector<T>& options) {
    return options[choices_() % options.size()];
  }

  const ScopedContext scope_{{.precision = Precision::numpy}};
  random::Generator random_{19};
  std::minstd_rand choices_{19};
  const int rounds_ = runs_long_form() ? 100 : 5;
  int right_ = 0;
  int excused_ = 0;
};

// A smooth function, written in two ways.
struct Disguise {
  const char* name;
  Function singular;
  Function smooth;
};

Array same(X x) { return x; }
Array squared(X x) { return x * x; }

// Elementwise, for `x` of at least zero.
std::vector<Disguise> elementwise_disguises() {
  const auto paired = [](X a, X b) { return stack({a, b}, -1); };
  return {
      {"cos of sqrt", [](X x) { return cos(sqrt(x)); },
       [](X x) { return where(x < 0, cosh(sqrt(-x)), cos(sqrt(x))); }},
      {"sqrt by sqrt", [](X x) { return sqrt(x) * sqrt(x); }, same},
      {"prod of roots", [=](X x) { return prod(paired(sqrt(x), sqrt(x)), -1); }, same},
      {"cube of cbrt", [](X x) { return power(cbrt(x), 3); }, same},
      {"powers", [](X x) { return power(power(x, 0.25), 4); }, same},
      {"sqrt of a fourth power", [](X x) { return sqrt(power(x, 4)); }, squared},
      {"exp of log", [](X x) { return exp(log(x)); }, same},
      {"exp of twice log", [](X x) { return exp(2 * log(x)); }, squared},
      {"reciprocals", [](X x) { return 1 / (1 / x); }, same},
      {"logaddexp", [](X x) { return exp(logaddexp(log(x), 0)) - 1; }, same},
      {"logsumexp", [=](X x) { return exp(nn::logsumexp(paired(log(x), log(x)))) / 2; }, same},
      {"square of abs", [](X x) { return square(abs(x)); }, squared},
      {"abs by abs", [](X x) { return abs(x) * abs(x); }, squared},
      {"cos of abs", [](X x) { return cos(abs(x)); }, [](X x) { return cos(x); }},
      {"square of copysign", [](X x) { return square(copysign(x, -1)); }, squared},
      {"hypot", [](X x) { return square(hypot(x, x)) / 2; }, squared},
      {"norm", [=](X x) { return square(linalg::norm(paired(x, x), 2, -1)) / 2; }, squared},
      {"norm of roots",
       [=](X x) { return square(linalg::norm(sqrt(x)(ellipsis, newaxis), 2, -1)); }, same},
      {"std", [=](X x) { return square(weft::std(paired(x, -x), -1)); }, squared},
      {"det", [=](X x) { return linalg::det(sqrt(x)(ellipsis, newaxis, newaxis) * identity(2)); },
       same},
      {"underflow of exp", [](X x) { return log(exp(x - 800)) + 800; }, same},
      {"underflow of softmax",
       [=](X x) { return log(nn::softmax(paired(x, 0 * x + 800))(ellipsis, 0)) + 800; }, same},
  };
}

// These keep a zero, and keep what is positive so.
std::vector<Function> inner_functions() {
  return {same, squared, [](X x) { return sin(x); }, [](X x) { return x * roll(x, 1); }};
}

std::vector<Function> outer_functions() {
  return {same,
          squared,
          [](X y) { return cos(y); },
          [](X y) { return y * flip(y); },
          [](X y) { return cumsum(y); },
          [](X y) { return cumprod(y); },
          [](X y) { return y({2, 0, 0, 3}); },
          [](X y) { return y - mean(y); },
          [](X y) { return ravel(matmul(y.reshape({2, 2}), y.reshape({2, 2}))); }};
}

TEST_F(SingularTest, RootsLogarithmsAndUnderflowAreRightOrNotFinite) {
  for (const Disguise& disguise : elementwise_disguises()) {
    SCOPED_TRACE(disguise.name);
    for (int round = 0; round < rounds_; ++round) {
      const Function inner = any_of(inner_functions());
      const Function outer = any_of(outer_functions());
      const Array weights = random_.normal({4}) * (random_.uniform({4}) < 0.8);
      const auto around = [&](const Function& middle) -> Function {
        return [=](X x) { return sum(weights * outer(middle(inner(x)))); };
      };
      const Array x =
          random_.uniform({4}, {.low = 0.3, .high = 0.9}) * (random_.uniform({4}) < 0.6);
      check(around(disguise.singular), around(disguise.smooth), x, Verdict::kRightOrNotFinite);
    }
  }
  EXPECT_GT(right_, excused_);
  EXPECT_GT(excused_, 0);
}

TEST_F(SingularTest, RepeatedAndVanishingSpectraAreRightOrNotFinite) {
  const auto rebuilt = [](const linalg::SvdResult& f) { return matmul(f.U * f.S, f.Vh); };
  const auto tall = [](X a) { return concatenate({a, a}); };
  const auto sum_of_squares = [](X a) { return sum(a * a); };
  const std::vector<Disguise> disguises = {
      {"eigh",
       [](X a) {
         const auto [values, vectors] = linalg::eigh(a);
         return matmul(vectors * square(values), vectors.T());
       },
       [](X a) { return matmul(a, a); }},
      {"svd", [&](X a) { return rebuilt(linalg::svd(a)); }, same},
      {"hermitian svd", [&](X a) { return rebuilt(linalg::svd(a, {.hermitian = true})); }, same},
      {"tall svd",
       [&](X a) { return rebuilt(linalg::svd(tall(a), {.full_matrices = false}))(slice(3)); },
       same},
      {"eigvalsh", [&](X a) { return sum_of_squares(linalg::eigvalsh(a)); }, sum_of_squares},
      {"svdvals", [&](X a) { return sum_of_squares(linalg::svdvals(tall(a))) / 2; },
       sum_of_squares},
      {"hermitian svdvals",
       [&](X a) { return sum_of_squares(linalg::svdvals(a, {.hermitian = true})); },
       sum_of_squares},
  };
  const std::vector<Array> spectra = {array({1.0, 1.0, 1.0}), array({1.0, 1.0, 2.0}),
                                      array({0.0, 0.0, 0.0}), array({0.0, 1.0, 2.0}),
                                      array({-1.0, 1.0, 2.0})};
  for (const Disguise& disguise : disguises) {
    SCOPED_TRACE(disguise.name);
    for (int round = 0; round < 2 * rounds_; ++round) {
      // Turned, the values are equal only to within rounding.
      const Array q = round % 2 == 0 ? identity(3) : linalg::qr(random_.normal({3, 3})).Q;
      const Array weights = random_.normal({3, 3});
      const auto around = [&](const Function& middle) -> Function {
        return [=](X x) { return sum(weights * middle((x + x.T()) / 2)); };
      };
      check(around(disguise.singular), around(disguise.smooth),
            matmul(q * spectra[round / 2 % spectra.size()], q.T()), Verdict::kRightOrNotFinite);
    }
  }
  EXPECT_GT(right_, 0);
  EXPECT_GT(excused_, 0);
}

TEST_F(SingularTest, WhatWasNotTakenDoesNoHarm) {
  const Array x = array({0.5, 0.0, 0.8, -1.0});
  const Array taken = array({true, false, true, false});
  const std::vector<Function> choices = {
      [&](X y) { return where(taken, y, 3); },
      [&](X y) { return where(!taken, 3, y * y).reshape({2, 2}).T(); },
      [&](X y) { return where(taken, y * ones({3, 1}), 3); },
      [&](X y) { return where(array({true, false}), sum(y.reshape({2, 2}), 0), 0); },
      [](X y) { return y(slice(0, none, 2)); },
      [](X y) { return y({2, 0, 0}); },
      [](X y) { return cumsum(y({0, 2, 1, 3}))(1); },
      [](X y) { return cumprod(y({0, 2, 1, 3}))(1); },
      [](X y) { return prod(y.reshape({2, 2}), 0)(0); },
      [](X y) { return concatenate({y, y * y})(slice(2, 7, 2)); },
      [](Array y) {
        y.at(slice(1, none, 2)) = 1;
        return y;
      },
      [](Array y) {
        y.at(array({1, 3})) = 1;
        return y;
      },
  };
  for (size_t i = 0; i < choices.size(); ++i) {
    SCOPED_TRACE(i);
    expect_right([&](X at) { return sum(sin(choices[i](sqrt(at)))); }, x);
    expect_right([&](X at) { return sum(square(choices[i](at * log(at)))); }, x);
  }
}

TEST_F(SingularTest, ALoserOrAConstantZeroStopsAnInfiniteSlope) {
  const Array x = array({0.5, 0.0, 0.8});
  const Array mask = array({1.0, 0.0, 2.0});
  const std::vector<Function> functions = {
      [](X at) { return maximum(cbrt(at), 0.6); },
      [](X at) { return max(cbrt(at)); },
      [](X at) { return sort(cbrt(at))(slice(1, none)); },
      [](X at) { return sqrt(maximum(at - 0.2, 0)); },
      [&](X at) { return mask * cbrt(at); },
      [&](X at) { return sqrt(mask * at); },
      [&](X at) { return sqrt(mask / (at + 1)); },
      [&](X at) { return mask / (cbrt(at) + 1); },
      [&](X at) { return power(mask, at + 0.5); },
      [](X at) { return (at > 0.2) * cbrt(at); },
      [](X at) { return floor(at + 0.7) * cbrt(at); },
  };
  for (size_t i = 0; i < functions.size(); ++i) {
    SCOPED_TRACE(i);
    expect_right([&](X at) { return sum(exp(functions[i](at))); }, x);
  }
}

TEST_F(SingularTest, AZeroSeedStopsAnInfiniteSlope) {
  const Array x = array({0.0, 4.0});
  const Array seed = array({0.0, 1.0});
  const Function root = [](X at) { return sqrt(at); };
  EXPECT_THAT(std::get<0>(vjp(std::cref(root), x).second(seed)), IsArray({0.0, 0.25}));
  EXPECT_THAT(jvp(root, std::tuple(x), std::tuple(seed)).second, IsArray({0.0, 0.25}));
  EXPECT_THAT(jacobian(root)(x), IsArray({{inf, 0.0}, {0.0, 0.25}}));
}

TEST_F(SingularTest, AZeroThatIsConstantOnlyToTheInnerDerivativeKeepsItsOwn) {
  const auto bend = [](X w) { return grad(grad([&](X x) { return w * sin(x); }))(1.0); };
  EXPECT_THAT(grad(bend)(0.0), IsCloseTo(-std::sin(1.0)));
  EXPECT_THAT(grad([&](X w) { return sum(vmap(bend)(w)); })(zeros(1)), IsCloseTo({-std::sin(1.0)}));
  const auto pulled = [](X seed) { return std::get<0>(vjp(sin, 1.0).second(seed)); };
  EXPECT_THAT(grad(pulled)(0.0), IsCloseTo(std::cos(1.0)));
  // This is -w / 2.
  const auto slope = [](X w) { return grad([&](X x) { return w * cos(sqrt(x)); })(0.0); };
  for (const double w : {0.0, 1.0}) EXPECT_THAT(grad(slope)(w), IsArray(nan));
}

TEST_F(SingularTest, AKinkKeepsItsSubgradient) {
  const std::vector<Function> functions = {
      [](X x) { return weft::std(x + 1); },
      [](X x) { return nanstd(x + array({1.0, nan, 1.0})); },
      [](X x) { return hypot(x(0), x(1)); },
      [](X x) { return sum(sqrt(abs(x))); },
      [](X x) { return linalg::norm(x); },
      [](X x) { return linalg::norm(x, 0.5); },
      [](X x) { return linalg::norm(x + arange(3), -1); },
  };
  for (size_t i = 0; i < functions.size(); ++i) {
    EXPECT_THAT(grad(functions[i])(zeros(3)), IsArray(zeros(3))) << i;
    EXPECT_THAT(jvp(functions[i], std::tuple(zeros(3)), std::tuple(ones(3))).second, IsArray(0.0))
        << i;
  }
}

TEST_F(SingularTest, AKinkThatCountsOrWasNotTakenAddsNoCurvature) {
  const Array x = array({0.0, 0.5});
  EXPECT_THAT(hessian([](X at) { return sum(abs(at) + at * at); })(x), IsArray(2.0 * identity(2)));
  expect_right([](X at) { return square(sum(where(array({false, true}), abs(at), 0))); }, x);
  expect_right([](X at) { return square(linalg::norm(at, inf)); }, x);
}

TEST_F(SingularTest, ASmoothedKinkIsNoticedThroughVmapAndJit) {
  const Function slope = grad([](X x) { return square(abs(x)); });
  const Array x = array({0.0, -3.0});
  EXPECT_THAT(jit(vmap(slope))(x), IsArray({0.0, -6.0}));
  EXPECT_THAT(grad([&](X at) { return sum(vmap(slope)(at)); })(x), IsArray({nan, 2.0}));
  EXPECT_THAT(jit(vmap(grad(slope)))(x), IsArray({nan, 2.0}));
}

TEST_F(SingularTest, AnOverflowUnderARootOrALogarithmLeavesNoSlopeOfZero) {
  const std::vector<Function> functions = {
      [](X y) { return sqrt(y); },       [](X y) { return cbrt(-y); },
      [](X y) { return power(y, 0.5); }, [](X y) { return hypot(y, 1); },
      [](X y) { return log(y); },        [](X y) { return log2(y); },
      [](X y) { return log10(y); },      [](X y) { return log1p(y); },
      [](X y) { return arcsinh(-y); },   [](X y) { return arccosh(y); },
  };
  for (const Array& x : {array(300.0, float16), array(1e30, float32), array(1e200)}) {
    for (size_t i = 0; i < functions.size(); ++i) {
      const Function f = [&](X at) { return functions[i](at * at); };
      EXPECT_TRUE(grad(f)(x) != grad(f)(x)) << i << " at " << x;
      const Array pushed = jvp(f, std::tuple(x), std::tuple(x / x)).second;
      EXPECT_TRUE(pushed != pushed) << i << " at " << x;
    }
  }
}

TEST_F(SingularTest, AnInfinityThatSaturatesOrWasNotTakenHasASlopeOfZero) {
  const Array x = array({1e200, 2.0});
  EXPECT_THAT(grad([](X at) { return sum(arctan(at * at)); })(x), IsCloseTo({0.0, 4.0 / 17}));
  EXPECT_THAT(grad([](X at) { return sum(minimum(sqrt(at * at), 5)); })(x), IsArray({0.0, 1.0}));
}

TEST_F(SingularTest, GapsInTheDataLeaveTheRestItsGradient) {
  const Array data = array({{1.0, nan, 3.0}, {nan, nan, nan}, {2.0, 5.0, 7.0}});
  const Array x = array({0.5, 0.7, 0.9});
  expect_right([&](X at) { return nansum(square(at * data)); }, x);
  expect_right([&](X at) { return nansum(nanstd(at * data, 1)); }, x);
  expect_right([&](X at) { return nanmax(sin(at * data)); }, x);
  expect_right([&](X at) { return nanmean(exp(at * data)); }, x);
  expect_right([](X at) { return sum(interp({0.5, 1.5, inf}, {0, 1, 1, 2}, at({0, 1, 2, 0}))); },
               x);
}

TEST_F(SingularTest, AVectorOfItsOwnIsRightBesideEqualValues) {
  const Array a = diag(array({1.0, 1.0, 3.0}));
  const Array weights = random_.normal({3});
  const std::vector<Function> functions = {
      [&](X x) { return square(sum(weights * linalg::eigh(x).eigenvectors(slice(), 2))); },
      [&](X x) { return square(sum(weights * linalg::svd(x).Vh(0))); }};
  for (const Function& f : functions) {
    const Array expected = differenced(f)(a);
    EXPECT_THAT(grad(f)(a), IsCloseTo(expected, 1e-6));
    EXPECT_THAT(jvp(f, std::tuple(a), std::tuple(ones({3, 3}))).second,
                IsCloseTo(sum(expected), 1e-6));
    check(f, f, a, Verdict::kRightOrNotFinite);
  }
}

TEST_F(SingularTest, ACutoffThatDropsARealSingularValueIsDifferentiated) {
  const Array u = linalg::qr(random_.normal({4, 3})).Q;
  const Array v = linalg::qr(random_.normal({3, 3})).Q;
  const Array a = matmul(u * array({2.0, 2.0, 0.7}), v);
  const Array weights = random_.normal({3, 4});
  expect_right([&](X x) { return sum(weights * linalg::pinv(x, 0.5)); }, a);
  expect_right([&](X x) { return sum(linalg::lstsq(x, weights(slice(), 0), 0.5).x); }, a.T());
}

TEST_F(SingularTest, TheQrOfDependentColumnsHasNoFiniteDerivative) {
  const auto f = [](X x) { return sum(matmul(linalg::qr(x).Q, linalg::qr(x).R)); };
  const Array gradient = grad(f)(array({{1.0, 1.0}, {2.0, 2.0}, {3.0, 3.0 + 4e-15}}));
  EXPECT_THAT(gradient(slice(), 1), IsArray(full(3, nan)));
}

// The slopes are the textbook's, in double.
TEST(SlopeTest, ASlopeThatFitsIsNotLostInsideItsRule) {
  const auto expect_slope = [](const Function& f, DType dtype, double at, double slope) {
    const Array x = array(at).astype(dtype);
    for (const Array& found : {grad(f)(x), jit(grad(f))(x)}) {
      EXPECT_EQ(found.dtype(), dtype);
      EXPECT_NEAR(found.item<double>() / slope, 1, dtype == float16 ? 3e-3 : 1e-5) << at;
    }
  };
  expect_slope([](X x) { return arctan(x) * 1000; }, float16, 300, 1000 / 90001.0);
  expect_slope([](X x) { return log10(x); }, float16, 30000, 1 / (30000 * std::log(10)));
  expect_slope([](X x) { return 1 / x * 10000; }, float16, 8192, -10000 / 0x1p26);
  expect_slope([](X x) { return power(x, -1) * 10000; }, float16, 8192, -10000 / 0x1p26);
  expect_slope([](X x) { return erf(x) * 10000; }, float16, 4.25,
               20000 * std::exp(-4.25 * 4.25) / std::sqrt(pi));
  expect_slope([](X x) { return arctan2(x, 0.0625) * 10000; }, float16, 2048, 625 / 0x1p22);
  expect_slope([](X x) { return log10(x) * 1e30; }, float32, 2e38, 1e30 / (2e38 * std::log(10)));
  const Function squash = [](X x) { return tanh(x); };
  for (const double at : {0, 4, -5}) expect_slope(squash, float16, at, std::pow(std::cosh(at), -2));
  for (const double at : {6, -10, 30})
    expect_slope(squash, float32, at, std::pow(std::cosh(at), -2));
  EXPECT_EQ(grad(grad(squash))(200.0).item<double>(), 0);
  EXPECT_NEAR(grad(grad(grad(squash)))(0.0).item<double>(), -2, 1e-6);
}

TEST(SlopeTest, ANumberKeepsItsDigitsBesideFloat64) {
  const Array origin = array({20240100.0}, float64);
  const Function f = [&](X x) { return sum(square(x - origin)); };
  const auto [value, slope] = value_and_grad(f)(20240101.0);
  EXPECT_EQ(value.item<double>(), 1);
  EXPECT_EQ(slope.item<double>(), 2);
  EXPECT_EQ(slope.dtype(), float32);
  EXPECT_EQ(jit(grad(f))(20240101.0).item<double>(), 2);
  EXPECT_EQ(grad(grad([&](X x) { return f(x) * f(x); }))(20240101.0).item<double>(), 12);
  const auto [ordinary, its_slope] = value_and_grad([](X x) { return x * x; })(0.1);
  EXPECT_EQ(ordinary.dtype(), float32);
  EXPECT_EQ(its_slope.dtype(), float32);
}

}  // namespace
}  // namespace weft::testing

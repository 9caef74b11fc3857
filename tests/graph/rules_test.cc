// The rule of every scalar op and primitive, against central differences in float64.

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "weft/array/prim.h"
#include "weft/graph/autodiff.h"
#include "weft/ops/generation/random.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

namespace prim = detail::prim;
using detail::Combine;
using detail::Reduction;
using detail::ScalarOp;
using Function = std::function<Array(const Array&)>;

// A scalar that depends on every element of the result differently.
Function weighed(const Function& function) {
  return [=](const Array& x) {
    const Array y = prim::ravel(function(x));
    return prim::reduce(Reduction::kSum, y * random::Generator(1).normal(y.shape()), {0});
  };
}

Array central_differences(const Function& scalar, const Array& x) {
  constexpr double kStep = 1e-6;
  std::vector<double> slopes;
  for (int64_t i = 0; i < x.size(); ++i) {
    const Array nudge = (arange(x.size()) == i).reshape(x.shape()) * kStep;
    slopes.push_back((scalar(x + nudge) - scalar(x - nudge)).item<double>() / (2 * kStep));
  }
  return array(slopes).reshape(x.shape());
}

class RulesTest : public ::testing::Test {
 protected:
  static void check(const std::string& name, const Function& function, const Array& x) {
    const Function scalar = weighed(function);
    EXPECT_THAT(grad(scalar)(x), IsCloseTo(central_differences(scalar, x), 1e-6)) << name;
    // Squared, so that the rule's own derivative matters even where the function is linear.
    const Function slope = weighed(grad([=](const Array& at) { return scalar(at) * scalar(at); }));
    EXPECT_THAT(grad(slope)(x), IsCloseTo(central_differences(slope, x), 1e-6))
        << name << ", twice";
  }
  void check(const std::string& name, const Function& function) const { check(name, function, x_); }

  const ScopedContext scope_{{.precision = Precision::numpy}};
  const Array x_ = random::Generator(0).uniform({3, 4, 2}, {.low = 0.1, .high = 0.9});
};

TEST_F(RulesTest, EveryScalarOpOnFloats) {
  using enum detail::TypeRule;
  for (const auto& [op, name, arity, rule] : detail::kScalarOps) {
    if (rule == kExplicit || rule == kBits || rule == kShift || rule == kInteger) continue;
    const ScalarOp applied = op;
    const double shift = op == ScalarOp::kArccosh ? 1 : 0;
    if (arity == 1) check(name, [=](const Array& x) { return prim::map(applied, x + shift); });
    if (arity == 2)
      check(name, [=](const Array& x) { return prim::map(applied, x(0), x(1, 2) - 0.5); });
  }
  check("select", [](const Array& x) { return prim::select(x(0) > 0.5, x(1), x(2, 0) * x(2)); });
  check("negative operands", [](const Array& x) {
    return prim::map(ScalarOp::kAbsolute, x - 0.5) + prim::map(ScalarOp::kCopysign, x - 0.5, -1) +
           prim::map(ScalarOp::kFmod, -x, x(0) * 0.3) + prim::map(ScalarOp::kCbrt, -x);
  });
}

TEST_F(RulesTest, Views) {
  check("transpose", [](const Array& x) { return prim::transpose(x, {2, 0, 1}).reshape({4, 6}); });
  check("broadcast",
        [](const Array& x) { return prim::broadcast(x(slice(), slice(1)), {2, 3, 5, 2}); });
  check("slices", [](const Array& x) {
    return x(slice(none, none, -2), slice(1, 3)) * x(slice(2), slice(2));
  });
  check("window", [](const Array& x) { return prim::window(x.reshape({2, 6, 2}), {1, 2, 3}, 2); });
}

TEST_F(RulesTest, Moves) {
  check("concatenate", [](const Array& x) {
    return prim::concatenate(std::vector{x, x(slice(), slice(1)), x * x}, 1);
  });
  check("gather", [](const Array& x) { return x({0, -1, 0}, slice(), {1, 0, 1}); });
  check("compress", [](const Array& x) { return x(x > 0.5); });
  check("update_slice", [](Array x) {
    x.at(slice(1, 3), 0) = x(0, 1) * x(2, 2);
    return x;
  });
  for (const Combine combine : {Combine::kSet, Combine::kAdd, Combine::kMin, Combine::kMax}) {
    check("scatter", [=](const Array& x) {
      Array base = x(0);
      prim::scatter(base, std::vector{array({1, 3, 1, -3})}, 0, x(1), combine);
      return base;
    });
  }
}

TEST_F(RulesTest, ReductionsScansAndSort) {
  for (const Reduction reduction :
       {Reduction::kSum, Reduction::kProd, Reduction::kMin, Reduction::kMax}) {
    check("reduce", [=](const Array& x) { return prim::reduce(reduction, x, {0, 2}); });
    check("scan", [=](const Array& x) { return prim::scan(reduction, x, 1); });
  }
  check("sort", [](const Array& x) { return prim::sort(x, 1); });
}

TEST_F(RulesTest, ProductsWithZeros) {
  const Array x = array({{2.0, 0.0, 3.0, 0.0, 1.5}, {2.0, 5.0, 0.0, 1.0, 0.5}});
  check(
      "prod",
      [](const Array& at) { return prim::reduce(Reduction::kProd, at + 0, {1}) + at(0, 0); }, x);
  check("cumprod", [](const Array& at) { return prim::scan(Reduction::kProd, at, 1); }, x);
}

TEST_F(RulesTest, Matmul) {
  check("stack by matrix", [](const Array& x) { return prim::matmul(x, x(0).T()); });
  check("matrix by stack", [](const Array& x) { return prim::matmul(x(0).T(), x); });
}

TEST_F(RulesTest, AGradientHasItsArgumentsDType) {
  const Function widened = [](const Array& x) { return x.astype(float64) * 3; };
  EXPECT_THAT(grad(widened)(array(1, float16)), IsArray(array(3, float16)));
}

}  // namespace
}  // namespace weft::testing

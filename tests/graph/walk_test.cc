// Every function under every transform, in float64, against central differences, loops and plain
// calls. Derivatives are checked by every float argument: one that is piecewise constant gives
// zero.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/manipulation/join.h"
#include "weft/ops/math/math.h"
#include "weft/ops/registry/registry.h"
#include "weft/tests/graph/walk/call.h"
#include "weft/tests/graph/walk/samples.h"
#include "weft/tests/support/long_form.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

namespace registry = detail::registry;
using Function = std::function<Leaves(const Leaves&)>;
using Positions = std::vector<size_t>;

constexpr double kStep = 1e-6;
constexpr double kDifferenceError = 1e-6;
constexpr double kRoundingError = 1e-11;
constexpr uint32_t kExamples = 3;

// A GPU needs new shaders for nearly every check. So its short form takes the first sample of each
// function, under one transform at a time.
bool is_short_form() { return get_context().device != Device::cpu() && !runs_long_form(); }

// The error is relative to the largest expected magnitude, or to 1. A NaN is near nothing.
void expect_near(const Leaves& actual, const Leaves& expected, double error, const char* what) {
  ASSERT_EQ(actual.size(), expected.size()) << what;
  for (size_t i = 0; i < actual.size(); ++i) {
    ASSERT_EQ(actual[i].shape(), expected[i].shape()) << what;
    ASSERT_EQ(actual[i].dtype(), expected[i].dtype()) << what;
    const std::vector<double> wanted = expected[i].to_vector<double>();
    double scale = 1;
    for (const double value : wanted) scale = std::max(scale, std::abs(value));
    const auto near = [&](double a, double b) { return std::abs(a - b) <= error * scale; };
    EXPECT_TRUE(std::isfinite(scale) &&
                std::ranges::equal(actual[i].to_vector<double>(), wanted, near))
        << what << ", array " << i << ":\n"
        << actual[i] << "\nshould be\n"
        << expected[i];
  }
}

Positions floats_in(const Leaves& leaves) {
  Positions positions;
  for (size_t i = 0; i < leaves.size(); ++i) {
    if (leaves[i].dtype() == float64) positions.push_back(i);
  }
  return positions;
}

Leaves pick(const Leaves& leaves, const Positions& positions) {
  Leaves picked;
  for (const size_t i : positions) picked.push_back(leaves[i]);
  return picked;
}

// `f` as a function of the leaves at `free`, with the others held as they are in `at`.
Function restricted(const Function& f, const Leaves& at, const Positions& free) {
  return [=](const Leaves& given) {
    Leaves all = at;
    for (size_t i = 0; i < free.size(); ++i) all[free[i]] = given[i];
    return f(all);
  };
}

Function between_floats(const Function& f, const Leaves& at) {
  const auto float_results = [f](const Leaves& leaves) {
    const Leaves results = f(leaves);
    return pick(results, floats_in(results));
  };
  return restricted(float_results, at, floats_in(at));
}

// Arrays of the same shapes, in which no two elements are alike.
Leaves pattern_like(const Leaves& leaves) {
  Leaves patterns;
  for (int64_t start = 1; const Array& leaf : leaves) {
    patterns.push_back(cos(arange(start, start + leaf.size(), float64)).reshape(leaf.shape()));
    start += leaf.size();
  }
  return patterns;
}

Array inner_product(const Leaves& a, const Leaves& b) {
  Array total = array(0.0);
  for (size_t i = 0; i < a.size(); ++i) total += sum(a[i] * b[i]);
  return total;
}

// Not linear, so that a linear function's rules are differentiated again too.
Array loss(Leaves results) {
  for (Array& y : results) y = y + y * y / 4;
  return inner_product(results, pattern_like(results));
}

Function gradient_of(const Function& f) {
  return [f](const Leaves& at) {
    const Function g = between_floats(f, at);
    return grad([&](const Leaves& x) { return loss(g(x)); })(pick(at, floats_in(at)));
  };
}

Leaves central_difference(const Function& f, const Leaves& at, const Leaves& direction) {
  const auto stepped = [&](double step) {
    return f(tree_map([&](const Array& x, const Array& d) { return x + step * d; }, at, direction));
  };
  return tree_map([](const Array& a, const Array& b) { return (a - b) / (2 * kStep); },
                  stepped(kStep), stepped(-kStep));
}

Leaves numerical_gradient(const Function& f, const Leaves& at) {
  const Function scalar = [&](const Leaves& x) { return Leaves{loss(f(x))}; };
  Leaves gradient;
  for (size_t i = 0; i < at.size(); ++i) {
    const Function of_one = restricted(scalar, at, {i});
    const Array numbers = arange(at[i].size()).reshape(at[i].shape());
    std::vector<double> slopes(at[i].size());
    for (size_t k = 0; k < slopes.size(); ++k) {
      slopes[k] = central_difference(of_one, {at[i]}, {numbers == k})[0].item<double>();
    }
    gradient.push_back(array(slopes).reshape(at[i].shape()));
  }
  return gradient;
}

void check_derivatives(const Function& function, const Leaves& leaves) {
  const Function f = between_floats(function, leaves);
  const Leaves at = pick(leaves, floats_in(leaves));
  expect_near(gradient_of(f)(at), numerical_gradient(f, at), kDifferenceError, "grad");

  const Leaves direction = pattern_like(at);
  const auto [value, tangent] = jvp(f, std::tuple(at), std::tuple(direction));
  expect_near(value, f(at), 0, "the value of jvp");
  expect_near(tangent, central_difference(f, at, direction), kDifferenceError, "jvp");

  const Leaves cotangent = pattern_like(value);
  const auto [pulled] = vjp(std::cref(f), at).second(cotangent);
  expect_near({inner_product(pulled, direction)}, {inner_product(cotangent, tangent)},
              kRoundingError, "vjp against jvp");
}

// Runs `f` from the same state of the random generator each time.
Leaves seeded(const Function& f, const Leaves& leaves) {
  random::seed(1);
  return f(leaves);
}

// The first example is traced, and the others reuse its plan.
void check_jit(const Function& f, const std::vector<Leaves>& examples) {
  const Function jitted = jit(f);
  for (const Leaves& example : examples) {
    const Leaves actual = seeded(jitted, example);
    const Leaves expected = seeded(f, example);
    ASSERT_EQ(actual.size(), expected.size());
    for (size_t i = 0; i < actual.size(); ++i)
      EXPECT_THAT(actual[i], HasBitsOf(expected[i])) << "jit";
  }
}

Leaves stacked(const std::vector<Leaves>& examples) {
  Leaves batches;
  for (size_t i = 0; i < examples[0].size(); ++i) {
    Leaves slices;
    for (const Leaves& example : examples) slices.push_back(example[i]);
    batches.push_back(stack(slices));
  }
  return batches;
}

// The extra argument gives a function of no arrays an axis to be mapped along.
Function vectorized(const Function& f) {
  return [f](const Leaves& batches) {
    return vmap([&](const Leaves& x, const Array&) { return f(x); })(batches, zeros(kExamples));
  };
}

Function looped(const Function& f) {
  return [f](const Leaves& batches) {
    std::vector<Leaves> results(kExamples);
    for (uint32_t i = 0; i < kExamples; ++i) {
      results[i] = f(tree_map([&](const Array& batch) { return batch(i); }, batches));
    }
    return stacked(results);
  };
}

// Maps all the arrays, and each one alone.
void check_vmap(const Function& function, const std::vector<Leaves>& examples,
                bool differentiable) {
  std::vector<Positions> choices(1);
  for (size_t i = 0; i < examples[0].size(); ++i) {
    choices[0].push_back(i);
    if (examples[0].size() > 1) choices.push_back({i});
  }
  for (const Positions& mapped : choices) {
    SCOPED_TRACE("mapping arrays " + ::testing::PrintToString(mapped));
    const Function f = restricted(function, examples[0], mapped);
    const Leaves batches = pick(stacked(examples), mapped);
    expect_near(vectorized(f)(batches), looped(f)(batches), kRoundingError, "vmap");
    if (!differentiable || floats_in(batches).empty()) continue;
    expect_near(gradient_of(vectorized(f))(batches), gradient_of(looped(f))(batches),
                kRoundingError, "grad of vmap");
  }
}

// Of slices with the same arguments, the first has the plain draw and the second another.
void check_vmap_of_draw(const Function& f, const Leaves& at) {
  const Array drawn = seeded(vectorized(f), stacked(std::vector(kExamples, at)))[0];
  EXPECT_THAT(drawn(0), HasBitsOf(seeded(f, at)[0]));
  EXPECT_TRUE(max(drawn(0) != drawn(1)));
}

void check(const registry::Function& function, const Sample& sample) {
  std::vector<Leaves> examples(kExamples);
  for (uint32_t i = 0; i < kExamples; ++i)
    examples[i] = Call(function, sample.arguments, i).leaves();
  const Leaves& at = examples[0];
  const Call call(function, sample.arguments, 0);
  const Function f = [&](const Leaves& leaves) {
    if (sample.limit != Limit::kUnspecifiedValues) return call(leaves);
    return tree_map([](const Array& y) { return zeros(y.shape(), y.dtype()); }, call(leaves));
  };

  const Leaves results = f(at);
  if (sample.limit == Limit::kNoNumbers) {
    for (const Array& result : results) EXPECT_EQ(result.dtype().kind(), 'U');
    return;
  }
  if (results.empty()) {
    EXPECT_FALSE(function.result & (registry::kArray | registry::kArrays | registry::kRecord));
    return;  // A C++ bool, number, string or dtype, which nothing can trace.
  }

  const bool has_floats = !floats_in(at).empty() && !floats_in(results).empty();
  const bool differentiable = has_floats && sample.limit != Limit::kNoDerivative;
  if (sample.limit == Limit::kNoDerivative) {
    const std::string name = function.name.substr(function.name.find('.') + 1);
    EXPECT_THAT([&] { gradient_of(f)(at); },
                ::testing::ThrowsMessage<TraceError>(::testing::StartsWith(name + ": ")));
  }
  if (differentiable) check_derivatives(f, at);

  const bool nests = differentiable && !is_short_form();
  if (sample.limit == Limit::kShapeFromData) {
    EXPECT_THROW(jit(f)(at), TraceError);
    EXPECT_THROW(vectorized(f)(stacked(examples)), TraceError);
  } else {
    check_jit(f, examples);
    sample.limit == Limit::kRandom ? check_vmap_of_draw(f, at) : check_vmap(f, examples, nests);
  }

  if (!nests) return;
  SCOPED_TRACE("on its gradient");
  check_derivatives(gradient_of(f), at);
  if (sample.limit == Limit::kShapeFromData) return;
  check_jit(gradient_of(f), examples);
  check_vmap(gradient_of(f), examples, /*differentiable=*/false);
}

class WalkTest : public ::testing::TestWithParam<std::string> {};

TEST_P(WalkTest, AgreesUnderEveryTransform) {
  const ScopedContext context({.precision = Precision::numpy});
  const registry::Function& function = registry::find(GetParam());
  const std::vector<Sample> samples = samples_of(function);
  EXPECT_FALSE(samples.empty()) << "list a call of it in walk/samples.cc";
  for (const Sample& sample : samples) {
    SCOPED_TRACE(function.name + "(" + sample.arguments + ")");
    EXPECT_NO_THROW(check(function, sample));
    if (is_short_form()) break;
  }
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const auto& [name, function] : registry::functions()) names.push_back(name);
  return names;
}

std::string as_identifier(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace(name, '.', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(, WalkTest, ::testing::ValuesIn(function_names()), as_identifier);

}  // namespace
}  // namespace weft::testing

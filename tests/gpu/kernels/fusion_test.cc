// What takes one dispatch, and that it is still right where it takes more.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "weft/tests/gpu/kernels/on_both.h"
#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::HasSubstr;

Array softmax(const Array& x) {
  const Array weights = np::exp(x - np::max(x, -1, {.keepdims = true}));
  return weights / np::sum(weights, -1, {.keepdims = true});
}

Array layer_norm(const Array& x, const Array& scale) {
  const Array centered = x - np::mean(x, -1, {.keepdims = true});
  return centered / np::sqrt(np::mean(centered * centered, -1, {.keepdims = true}) + 1e-5) * scale +
         scale;
}

using RowFunction = std::function<Array(const Array& x, const Array& scale)>;

struct RowCase {
  const char* name;
  RowFunction function;
};

class RowTest : public ::testing::TestWithParam<RowCase> {
 protected:
  static Leaves forward(const Leaves& in) { return {GetParam().function(in[0], in[1])}; }
  static Leaves backward(const Leaves& in) {
    const auto loss = [&](const Array& x) {
      const Array y = GetParam().function(x, in[1]);
      return np::sum(y * (y.ndim() == x.ndim() ? in[2] : in[2](ellipsis, 0)));
    };
    return {np::grad(loss)(in[0])};
  }
  static Leaves inputs(const Shape& shape) {
    return {noise(shape), noise({shape.back()}), noise(shape)};
  }
};

TEST_P(RowTest, IsOneDispatchAndSoIsItsGradient) {
  for (const Shape& shape : {Shape{37, 50}, Shape{3, 5, 768}, Shape{1, 9}, Shape{300, 130}}) {
    SCOPED_TRACE(::testing::Message() << shape);
    EXPECT_EQ(dispatches_of(forward, inputs(shape)), 1);
    EXPECT_EQ(dispatches_of(backward, inputs(shape)), 1);
  }
  EXPECT_EQ(plain_dispatches_of(forward, inputs({64, 100})), 1);
  const Leaves there = moved(inputs({64, 100}), Device::gpu());
  EXPECT_THAT(np::explain(backward, there), HasSubstr("\n1 kernel;"));
}

TEST_P(RowTest, IsRightWhereARowDoesNotSuitAGroup) {
  EXPECT_GT(dispatches_of(forward, inputs({2, 40'000})), 1);
  const auto transposed = [](const Leaves& in) { return forward({in[0].T(), in[1]}); };
  EXPECT_GT(dispatches_of(transposed, {noise({50, 70}), noise({50})}), 1);
}

INSTANTIATE_TEST_SUITE_P(
    All, RowTest,
    ::testing::ValuesIn<std::vector<RowCase>>(
        {{"softmax", [](const Array& x, const Array&) { return softmax(x); }},
         {"nn_softmax", [](const Array& x, const Array&) { return nn::softmax(x); }},
         {"log_softmax", [](const Array& x, const Array&) { return nn::log_softmax(x); }},
         {"layer_norm", layer_norm},
         {"std", [](const Array& x, const Array&) { return np::std(x, -1); }}}),
    [](const auto& test) { return test.param.name; });

TEST(RowKernelTest, TheLayerNormCellIsOneDispatchAndSoIsItsGradient) {
  const ScopedContext scope({.device = Device::gpu()});
  const nn::LayerNorm norm(96);
  const Array x = np::randn({40, 96});
  const auto forward = [&](const Array& v) { return norm(v); };
  const auto backward = np::grad([&](const Array& v) { return np::sum(norm(v) * x); });
  EXPECT_THAT(np::explain(forward, x), HasSubstr("\n1 kernel;"));
  EXPECT_THAT(np::explain(backward, x), HasSubstr("\n1 kernel;"));
}

TEST(RowKernelTest, APassMayReadAnEarlierRowInAnyOrderAndDtype) {
  const auto f = [](const Leaves& in) -> Leaves {
    const Array shifted = np::sin(in[0] - np::min(in[0], 1, {.keepdims = true}));
    const Array wide = (in[1] - np::max(in[1], 1, {.keepdims = true})) * in[1] + in[1] * in[1];
    return {shifted * np::flip(shifted, 1), np::argmax(wide, 1), wide - np::flip(wide, 1)};
  };
  for (const Shape& shape : {Shape{70, 33}, Shape{5, 1001}})
    dispatches_of(f, {noise(shape), noise(shape, int64)});
}

TEST(RowKernelTest, ChecksOnlyRealRows) {
  const auto range = [](const Leaves& in) -> Leaves { return {np::ptp(in[0], 1)}; };
  EXPECT_EQ(dispatches_of(range, {noise({3, 5}, int32)}), 1);
}

TEST(SeveralOutputsTest, AnAdamUpdateIsOneDispatch) {
  const auto adam = [](const Leaves& in) -> Leaves {
    const Array m = 0.9 * in[1] + 0.1 * in[3];
    const Array v = 0.99 * np::abs(in[2]) + 0.01 * in[3] * in[3];
    return {in[0] - 0.01 * m / (np::sqrt(v) + 1e-3), m, v};
  };
  const Leaves state = {noise({1003}), noise({1003}), noise({1003}), noise({1003})};
  EXPECT_EQ(dispatches_of(adam, state), 1);
  EXPECT_EQ(plain_dispatches_of(adam, state), 1);
}

TEST(SeveralOutputsTest, AWaveStepByRollIsOneDispatch) {
  const auto step = [](const Leaves& in) -> Leaves {
    const Array& u = in[0];
    const Array v = in[1] + 0.1 * (np::roll(u, 1, 0) + np::roll(u, -1, 0) + np::roll(u, 1, 1) +
                                   np::roll(u, -1, 1) - 4 * u);
    return {u + 0.1 * v, v};
  };
  for (const Shape& shape : {Shape{40, 67}, Shape{3, 4}}) {
    EXPECT_EQ(dispatches_of(step, {noise(shape), noise(shape)}), 1);
  }
}

TEST(SeveralOutputsTest, FortyRoundsOfAMaskedIterationAreOneDispatch) {
  const auto rounds = [](const Leaves& in) -> Leaves {
    Array x = in[0];
    Array y = in[1];
    Array count = np::zeros_like(x);
    for (int round = 0; round < 40; ++round) {
      const Array moves = x + y < 100;
      y = np::where(moves, np::abs(x - y) + 1, y);
      x = np::where(moves, x + y, x);
      count = count + moves;
    }
    return {count, x * y};
  };
  EXPECT_EQ(dispatches_of(rounds, {whole_noise({30, 41}), whole_noise({30, 41})}), 1);
}

TEST(SeveralOutputsTest, SiblingReductionsShareTheirDispatches) {
  const auto summary = [](const Leaves& in) -> Leaves {
    return {np::min(in[0], 0), np::max(in[0], 0), np::sum(in[0], 0)};
  };
  EXPECT_EQ(dispatches_of(summary, {noise({50, 70})}), 1);
  EXPECT_EQ(dispatches_of(summary, {noise({300'000})}), 2);
}

TEST(SeveralOutputsTest, MoreOutputsThanBindingsAreAllRight) {
  const auto many = [](const Leaves& in) {
    Leaves results;
    for (int i = 1; i <= 7; ++i) results.push_back(in[0] * i + in[1]);
    for (int i = 1; i <= 6; ++i) results.push_back(np::sum(in[0] * (in[1] + i), 0));
    return results;
  };
  dispatches_of(many, {noise({9, 11}, int32), noise({9, 11}, int32)});
}

TEST(SeveralOutputsTest, ABadValueSpoilsOnlyTheOutputThatHasIt) {
  const auto both = np::jit([](const Array& x, const Array& y) { return std::pair(x * y, x * 2); });
  const Leaves in = moved({np::array({1, 100'000}), np::array({1, 100'000})}, Device::gpu());
  EXPECT_THAT(np::explain(both, in[0], in[1]), HasSubstr("\n1 kernel;"));
  const auto [bad, good] = both(in[0], in[1]);
  EXPECT_THAT(good.to(Device::cpu()), IsArray(np::array({2, 200'000})));
  EXPECT_THROW(np::eval(bad), ValueError);
}

TEST(CutTest, ThePartThatIsNotChosenIsNeitherReadNorChecked) {
  // Just outside the slices, the products overflow.
  const auto joined = [](const Leaves& in) -> Leaves {
    const Array left = in[0](slice(1, 41));
    const Array right = in[0](slice(42, 99));
    return {np::concatenate({left * left, right * right}).astype(float32) + 1};
  };
  Array x = np::arange(100);
  x.at({0, 41, 99}) = 1 << 30;
  EXPECT_EQ(dispatches_of(joined, {x}), 1);
  x.at(50) = 1 << 30;
  EXPECT_THROW(np::eval(np::jit(joined)(moved({x}, Device::gpu()))), ValueError);
}

TEST(ShortAxisTest, AStepOfParticlesIsOneDispatch) {
  const auto step = [](const Leaves& in) -> Leaves {
    const Array apart = in[0] - in[2];
    const Array squared = np::sum(apart * apart, 1, {.keepdims = true}) + 0.5;
    const Array velocity = in[1] - 0.01 * apart / (squared * np::sqrt(squared));
    return {in[0] + 0.01 * velocity, velocity};
  };
  for (const int64_t n : {7, 5003})
    EXPECT_EQ(dispatches_of(step, {noise({n, 3}), noise({n, 3}), noise({3})}), 1);
}

TEST(ShortAxisTest, MapsReductionsAndProductsAreRightAlongAnyAxis) {
  const std::vector<Function> functions = {
      [](const Leaves& in) -> Leaves { return {in[0] * in[1](0)}; },
      [](const Leaves& in) -> Leaves { return {np::sum(in[0] * in[1](1), -1)}; },
      [](const Leaves& in) -> Leaves { return {np::max(in[0], 1)}; },
      [](const Leaves& in) -> Leaves { return {np::any(in[0].T() > 1, 0)}; },
      [](const Leaves& in) -> Leaves { return {np::argmin(in[0], 2)}; },
      [](const Leaves& in) -> Leaves { return {np::matmul(in[0], in[1]) + 1}; },
      [](const Leaves& in) -> Leaves { return {np::matmul(in[0], np::swapaxes(in[0], 1, 2))}; }};
  for (const DType dtype : {float32, int8}) {
    const Leaves inputs = {noise({1500, 2, 3}, dtype), noise({3, 3}, dtype)};
    for (const Function& function : functions) dispatches_of(function, inputs);
  }
}

TEST(ShortAxisTest, OnlyAnotherLengthOfItCompiles) {
  const auto compilations = [](const Shape& shape) {
    const Array x = moved({noise(shape)}, Device::gpu())[0];
    const int64_t before = stats().compilations;
    np::eval(np::sum(np::cbrt(x), 1));
    return stats().compilations - before;
  };
  EXPECT_EQ(compilations({2000, 3}), 1);
  EXPECT_EQ(compilations({7001, 3}), 0);
  EXPECT_EQ(compilations({2000, 4}), 1);
}

TEST(GatherTest, RowsAndTheirGradientAreRightAtAnyWidthAndLayout) {
  const auto lookup = [](const Leaves& in) -> Leaves {
    const auto loss = [&](const Array& table) { return np::sum(table(in[1]) * in[2]); };
    const auto flipped = [&](const Array& table) {
      return np::sum(np::flip(table(in[1]), 1) * in[2]);
    };
    return {in[0](in[1]), np::flip(in[0], 1)(in[1]), np::grad(loss)(in[0]),
            np::grad(flipped)(in[0])};
  };
  const Array tokens = np::minimum(np::abs(noise({3000}, int32)) * 37, 299);
  for (const int64_t width : {2, 7, 64})
    dispatches_of(lookup, {noise({300, width}), tokens, noise({3000, width})});
}

}  // namespace
}  // namespace weft::testing

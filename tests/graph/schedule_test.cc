// Random programs with several results must give the same bits one operation at a time, as pending
// work, and under `jit`; and so must their gradients, with `jit` inside or not.

#include <gtest/gtest.h>

#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/tests/graph/random_program.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

void expect_same_bits(const Leaves& actual, const Leaves& expected, int seed) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    ASSERT_THAT(actual[i], HasBitsOf(expected[i])) << "seed " << seed << ", result " << i;
  }
}

TEST(ScheduleTest, PendingWorkAndPlansChangeNoBit) {
  for (int seed = 0; seed < 300; ++seed) {
    const np::ScopedContext scope({.threads = 1 + seed % 3});
    const Leaves inputs = RandomProgram::inputs(seed, /*small=*/seed % 4 == 3);
    const Leaves expected = RandomProgram(seed, /*stepwise=*/true)(inputs);
    RandomProgram still_holding(seed, /*stepwise=*/false);
    const Leaves pending = still_holding(inputs);
    if (seed % 2 == 0) np::eval(pending);
    expect_same_bits(pending, expected, seed);
    expect_same_bits(np::jit(program_of(seed))(inputs), expected, seed);
    if (HasFatalFailure()) return;
  }
}

TEST(ScheduleTest, JitChangesNoBitOfAGradient) {
  for (int seed = 0; seed < 100; ++seed) {
    const Leaves inputs = RandomProgram::inputs(seed, /*small=*/seed % 4 != 3);
    const auto plain = np::grad(loss_around(program_of(seed)));
    const Leaves expected = plain(inputs);
    expect_same_bits(np::jit(plain)(inputs), expected, seed);
    expect_same_bits(np::grad(loss_around(np::jit(program_of(seed))))(inputs), expected, seed);
    if (HasFatalFailure()) return;
  }
}

TEST(ScheduleTest, JitChangesNothingInsideOtherTransforms) {
  const auto expect_close = [](const Leaves& actual, const Leaves& expected, int seed) {
    for (size_t i = 0; i < expected.size(); ++i) {
      EXPECT_THAT(actual[i], IsCloseTo(expected[i], 1e-5)) << "seed " << seed << ", result " << i;
    }
  };
  for (int seed = 0; seed < 25; ++seed) {
    const Leaves inputs = RandomProgram::inputs(seed, /*small=*/true);
    Leaves batches;
    for (const Array& input : inputs) batches.push_back(np::stack({input, input * 0.5, -input}));
    const auto transformed = [&](const auto& function) {
      const auto loss = loss_around(function);
      const auto total = [&](const Leaves& all) { return np::sum(np::vmap(loss)(all)); };
      const auto slope = [&](const Leaves& at) {
        return np::sum(np::square(np::grad(loss)(at)[0]));
      };
      return std::vector{np::vmap(function)(batches), np::vmap(np::grad(loss))(batches),
                         np::grad(total)(batches),
                         np::jvp(function, std::tuple(inputs), std::tuple(inputs)).second,
                         np::grad(slope)(inputs)};
    };
    const std::vector<Leaves> expected = transformed(program_of(seed));
    const std::vector<Leaves> actual = transformed(np::jit(program_of(seed)));
    for (size_t i = 0; i < expected.size(); ++i) expect_close(actual[i], expected[i], seed);
  }
}

}  // namespace
}  // namespace weft::testing

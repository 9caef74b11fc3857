// Loops whose steps all run in one shader, and those that are too large for that.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>

#include "weft/tests/gpu/kernels/on_both.h"
#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// The last state and every state of `state = step(state, x)`.
Function recurrence(
    const std::function<Array(const Array& state, const Array& x, const Array& weights)>& step,
    bool reverse = false) {
  return [=](const Leaves& in) -> Leaves {
    const auto body = [&](const Array& state, const Array& x) {
      const Array next = step(state, x, in[2]);
      return std::pair(next, next);
    };
    const auto [last, all] = np::scan(body, in[0], in[1], {.reverse = reverse});
    return {last, all};
  };
}

Array recurrent_cell(const Array& state, const Array& x, const Array& weights) {
  return np::tanh(np::matmul(weights, state) + x);
}

Leaves cell_inputs(int64_t width, int64_t steps) {
  return {noise({width}), noise({steps, width}),
          noise({width, width}) / (2 * np::sqrt(width * 1.0))};
}

TEST(LoopTest, ATinyRecurrenceIsOneDispatchInEitherDirection) {
  for (const bool reverse : {false, true}) {
    EXPECT_EQ(dispatches_of(recurrence(recurrent_cell, reverse), cell_inputs(4, 200)), 1);
  }
  EXPECT_THAT(np::explain(recurrence(recurrent_cell), moved(cell_inputs(4, 200), Device::gpu())),
              HasSubstr("these run as one kernel"));
}

TEST(LoopTest, ASmallNetworkIsOneDispatch) {
  EXPECT_EQ(dispatches_of(recurrence(recurrent_cell), cell_inputs(60, 100)), 1);
}

TEST(LoopTest, ALongLoopIsAFewDispatchesAndTakesEveryStep) {
  const auto total = [](const Array& sum, const Array& x, const Array&) {
    return np::roll(sum, 1) + x;
  };
  for (const int64_t width : {3, 500}) {
    const Leaves inputs = {np::zeros({width}), whole_noise({5000, width}, float32), noise({1})};
    EXPECT_LE(dispatches_of(recurrence(total), inputs), 25);
    EXPECT_LE(dispatches_of(recurrence(total, /*reverse=*/true), inputs), 25);
  }
}

TEST(LoopTest, ItsGradientIsAFewDispatches) {
  const auto slopes = [](const Leaves& in) {
    return np::grad([](const Leaves& at) {
      return np::sum(np::square(recurrence(recurrent_cell)(at)[1]));
    })(in);
  };
  for (const int64_t width : {4, 24}) {
    const int64_t dispatches = dispatches_of(slopes, cell_inputs(width, 100), 1e-4);
    // The forward loop writes more arrays than four bindings take, and is then replayed.
    EXPECT_LE(dispatches, capabilities().has_addresses ? 10 : 1000);
  }
}

TEST(LoopTest, RoundsOverALargeArrayAreOneDispatch) {
  const auto rounds = [](const Leaves& in) -> Leaves {
    const auto round = [&](const Array&, const std::pair<Array, Array>& z) {
      const auto& [x, y] = z;
      const Array stays = x * x + y * y < 4;
      return std::pair(np::where(stays, (x * x - y * y) / 8 + in[0], x),
                       np::where(stays, x * y / 4 + in[1], y));
    };
    const auto [x, y] = np::fori_loop(0, 40, round, std::pair(in[0], in[1]));
    return {x, y};
  };
  EXPECT_EQ(dispatches_of(rounds, {noise({130, 257}) / 8, noise({130, 257}) / 8}), 1);
}

TEST(LoopTest, ParticlesKeepTheirRowsInRegisters) {
  const auto drift = [](const Array& x, const Array& wind, const Array&) {
    return x + 0.01 * (wind - x / np::sqrt(np::sum(x * x, 1, {.keepdims = true}) + 1));
  };
  EXPECT_EQ(dispatches_of(recurrence(drift), {noise({5000, 3}), noise({20, 3}), noise({1})}), 1);
}

TEST(LoopTest, ACounterIndexesAConstantAndAgreesInEveryRow) {
  const auto weighted = [](const Leaves& in) -> Leaves {
    const auto step = [&](const Array& i, const Array& sum) {
      return sum * 0.5 + in[0] * i.astype(float32);
    };
    const auto lookup = [&](const Array& i, const Array& sum) { return sum * 0.5 + in[1](i); };
    return {np::fori_loop(0, 30, step, in[0]), np::fori_loop(0, 30, lookup, in[1](0))};
  };
  EXPECT_LE(dispatches_of(weighted, {noise({3000}), noise({30, 5})}), 4);
}

TEST(LoopTest, ABodyMayBranch) {
  const auto bounce = [](const Array& x, const Array& kick, const Array& pull) {
    return np::cond(
        np::sum(x) > 0, [&](const Array& y) { return y - np::abs(pull); },
        [&](const Array& y) { return np::flip(y) + kick * 0.5; }, x);
  };
  for (const int64_t width : {3, 400}) {
    EXPECT_EQ(dispatches_of(recurrence(bounce),
                            {whole_noise({width}), whole_noise({50, width}), whole_noise({width})}),
              1);
  }
}

TEST(LoopTest, ABodyMayWriteRowsOfItsCarry) {
  const auto fill = [](const Leaves& in) -> Leaves {
    const auto step = [&](const Array& i, Array y) {
      y.at(i) = np::tanh(y(i - 1) + in[0](i));
      y.at(0).add(y(i));
      y.at(i - 1).add(1);
      return y;
    };
    return {np::fori_loop(1, 40, step, in[0])};
  };
  EXPECT_LE(dispatches_of(fill, {noise({40, 6})}), 4);
}

TEST(LoopTest, AThousandStepsOfMuchWorkAreAllTaken) {
  const auto shuffle = [](const Array& state, const Array& x, const Array& weights) {
    return np::matmul(weights, state) + x;
  };
  const Leaves inputs = {np::zeros({150}), whole_noise({1100, 150}, float32),
                         np::roll(np::eye(150), 1, 0)};
  EXPECT_LE(dispatches_of(recurrence(shuffle), inputs), 25);
}

TEST(LoopTest, CarriesMayTradePlaces) {
  const auto fibonacci = [](const Leaves& in) -> Leaves {
    const auto step = [](const std::tuple<Array, Array, Array>& c, auto) {
      const auto& [a, b, kept] = c;
      return std::pair(std::tuple(b, np::flip(a) + b * kept, kept), none);
    };
    const auto [a, b, kept] =
        np::scan(step, std::tuple(in[0], in[1], in[2]), none, {.length = 9}).first;
    return {a, b, kept};
  };
  for (const int64_t width : {2, 300})
    EXPECT_EQ(dispatches_of(fibonacci, {noise({width}), noise({width}), noise({width})}), 1);
}

TEST(LoopTest, AWhileLoopStopsAtItsOwnStep) {
  const auto halve = [](const Leaves& in) -> Leaves {
    return {np::while_loop([](const Array& x) { return np::max(np::abs(x)) > 1e-9; },
                           [](const Array& x) { return x / 2; }, in[0])};
  };
  for (const int64_t width : {3, 700}) EXPECT_LE(dispatches_of(halve, {noise({width})}), 4);
}

TEST(LoopTest, ABadValueInAnyStepIsReported) {
  const auto grow = [](const Array& x, int steps) {
    return np::fori_loop(0, steps, [](const Array&, const Array& y) { return y * 2; }, x);
  };
  const Array one = np::ones({3}, int32).to(Device::gpu());
  EXPECT_THAT(grow(one, 30).to(Device::cpu()), IsArray(np::full({3}, 1 << 30)));
  EXPECT_THROW(np::eval(grow(one, 31)), ValueError);
}

TEST(LoopTest, ABadValueSpoilsOnlyTheCarriesThatItReaches) {
  using Carry = std::tuple<Array, Array, Array>;
  const auto step = [](const Array&, const Carry& c) {
    const auto& [bad, follows, good] = c;
    return Carry(bad, bad.astype(float32), good * 2);
  };
  const ScopedContext scope({.device = Device::gpu()});
  const Array bad = np::full({3}, 1 << 30) * np::full({3}, 4);
  const auto [same, follows, good] =
      np::fori_loop(0, 3, step, Carry(bad, np::zeros(3), np::ones(3)));
  EXPECT_EQ(np::sum(good).item<float>(), 24);
  EXPECT_THROW(np::eval(follows), ValueError);
}

TEST(LoopTest, ALargeStepIsReplayed) {
  const Leaves inputs = cell_inputs(300, 12);
  EXPECT_GE(dispatches_of(recurrence(recurrent_cell), inputs), 12);
  EXPECT_THAT(np::explain(recurrence(recurrent_cell), moved(inputs, Device::gpu())),
              Not(HasSubstr("these run as one kernel")));
}

}  // namespace
}  // namespace weft::testing

// Memory and work grow no faster than the job needs. Each test runs at its full size and at a
// tenth.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

#include "weft/graph/graph.h"
#include "weft/ops/generation/generation.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

constexpr int64_t kMegabyte = 1'000'000;

// What `work` needs beyond the arrays that there are, until its result is computed.
template <class Work>
Stats cost_of(const Work& work) {
  np::reset_stats();
  const Stats before = np::stats();
  np::eval(work());
  Stats after = np::stats();
  after.peak_bytes -= before.live_bytes;
  return after;
}

int64_t bytes_in(const Array& x) { return x.size() * x.dtype().itemsize(); }

Array computed(const Array& x) {
  np::eval(x);
  return x;
}

class MemoryTest : public ::testing::TestWithParam<int> {
 protected:
  static int64_t scaled(int64_t full) { return full / GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(, MemoryTest, ::testing::Values(1, 10));

TEST_P(MemoryTest, PlanningAScanCostsTheSameWhateverItsLength) {
  const Array turn = np::roll(np::eye(4), 1, 0);
  const auto cost_for = [&](int64_t steps) {
    const auto planned = np::jit([&](const Array& start) {
      const auto step = [&](const Array& x, auto) { return std::pair(np::matmul(turn, x), none); };
      return np::scan(step, start, none, {.length = steps}).first;
    });
    const int64_t plans_before = np::stats().plan_bytes;
    Stats cost = cost_of([&] { return planned(np::eye(4)); });
    cost.plan_bytes -= plans_before;
    EXPECT_THAT(planned(np::eye(4)), IsArray(np::roll(np::eye(4), steps % 4, 0)));
    return cost;
  };
  cost_for(2);  // The body's own plan is shared by all three.
  const Stats few = cost_for(10);
  const Stats many = cost_for(scaled(1'000'000));
  EXPECT_GT(few.plan_bytes, 0);
  EXPECT_LE(many.plan_bytes, few.plan_bytes);
  EXPECT_LE(many.compilations, few.compilations);
  EXPECT_LE(many.peak_bytes, few.peak_bytes);
}

Array written_row_by_row(const Array& x) {
  Array y = np::zeros_like(x);
  for (int64_t i = 1; i < x.shape(0); ++i) y.at(i) = np::tanh(y(i - 1) + x(i));
  return np::sum(y);
}

Array read_row_by_row(const Array& x) {
  Array h = np::zeros_like(x(0));
  Array total = h;
  for (int64_t i = 1; i < x.shape(0); ++i) {
    h = np::tanh(h + x(i));
    total += h;
  }
  return np::sum(total);
}

TEST_P(MemoryTest, TheGradientOfALoopThatWritesRowsIsLinear) {
  const Array x = computed(np::randn({scaled(3000), 64}));
  const Stats cost = cost_of([&] { return np::grad(written_row_by_row)(x); });
  EXPECT_LE(cost.peak_bytes, scaled(30 * kMegabyte));
  // A step that copied the whole would take an array of that size for each row.
  EXPECT_LE(cost.allocated_bytes, 50 * bytes_in(x));
  EXPECT_THAT(np::grad(written_row_by_row)(x), IsCloseTo(np::grad(read_row_by_row)(x), 1e-5));
}

// Those of the function's value, and of the value with a tangent. Each includes its inputs.
template <class Function>
std::pair<int64_t, int64_t> peaks_of(const Function& f, const Array& x) {
  const Array tangent = computed(np::randn(x.shape()));
  const auto with_tangent = [&] {
    const auto [value, change] = np::jvp(f, std::tuple(x), std::tuple(tangent));
    np::eval(value);
    return change;
  };
  return {bytes_in(x) + cost_of([&] { return f(x); }).peak_bytes,
          2 * bytes_in(x) + cost_of(with_tangent).peak_bytes};
}

TEST_P(MemoryTest, ForwardModeKeepsNoHistoryOfRows) {
  const Array x = computed(np::randn({scaled(3000), 64}));
  for (const auto f : {read_row_by_row, written_row_by_row}) {
    const auto [value, with_tangent] = peaks_of(f, x);
    EXPECT_LE(with_tangent, 3 * value);
  }
}

TEST_P(MemoryTest, ForwardModeKeepsNoHistoryOfAChain) {
  const auto chain = [](Array x) {
    for (int i = 0; i < 1000; ++i) x = np::sin(x);
    return x;
  };
  const auto [value, with_tangent] = peaks_of(chain, computed(np::randn(scaled(64'000))));
  EXPECT_LE(with_tangent, 3 * value);
}

TEST_P(MemoryTest, TheGradientOfABroadcastFactorIsContracted) {
  const Array w = computed(np::randn({500, 500}));
  const Array x = computed(np::randn({scaled(2000), 500, 2}));
  const auto slope =
      np::grad([&](const Array& m) { return np::sum(np::square(np::matmul(m, x))); });
  EXPECT_LE(cost_of([&] { return slope(w); }).peak_bytes, scaled(60 * kMegabyte));
  const Array columns = np::reshape(np::swapaxes(x, 0, 1), {500, -1});
  EXPECT_THAT(slope(w),
              IsCloseTo(2 * np::matmul(np::matmul(w, columns), np::transpose(columns)), 1e-4));
}

TEST_P(MemoryTest, NestedCheckpointsKeepFewStates) {
  const auto step = [](const Array& x, auto) { return std::pair(x + 1e-3 * np::sin(x), none); };
  const auto stretch =
      np::checkpoint([&](const Array& x) { return np::scan(step, x, none, {.length = 50}).first; });
  const auto leap = [&](const Array& x, auto) { return std::pair(stretch(x), none); };
  const auto lean = [&](const Array& x) {
    return np::sum(np::scan(leap, x, none, {.length = 40}).first);
  };
  const auto plain = [&](const Array& x) {
    return np::sum(np::scan(step, x, none, {.length = 2000}).first);
  };
  const Array state = computed(np::randn(scaled(20'000)));
  EXPECT_LE(cost_of([&] { return np::grad(lean)(state); }).peak_bytes, 150 * bytes_in(state));
  EXPECT_LE(cost_of([&] { return np::jit(np::grad(lean))(state); }).peak_bytes,
            150 * bytes_in(state));
  EXPECT_THAT(np::grad(lean)(state), HasBitsOf(np::grad(plain)(state)));
}

TEST_P(MemoryTest, TheGradientOfATracedLoopThatIndexesIsLinear) {
  const auto f = [](const Array& x) {
    const auto step = [&](const Array& i, Array y) {
      y.at(i) = np::tanh(y(i - 1) + x(i));
      return y;
    };
    return np::sum(np::fori_loop(1, x.shape(0), step, np::zeros_like(x)));
  };
  const Array x = computed(np::randn({scaled(3000), 64}));
  EXPECT_LE(cost_of([&] { return f(x); }).allocated_bytes, 50 * bytes_in(x));
  const Stats cost = cost_of([&] { return np::grad(f)(x); });
  EXPECT_LE(cost.peak_bytes, scaled(30 * kMegabyte));
  EXPECT_LE(cost.allocated_bytes, 50 * bytes_in(x));
  EXPECT_THAT(np::grad(f)(x), IsCloseTo(np::grad(read_row_by_row)(x), 1e-5));
}

TEST_P(MemoryTest, ABranchOrAnInnerLoopWritesTheCarryInPlace) {
  const auto by_branch = [](const Array& x) {
    const auto step = [&](const Array& i, const Array& carry) {
      const auto write = [&](Array y) {
        y.at(i) = np::tanh(y(i - 1) + x(i));
        return y;
      };
      return np::cond(i > 0, write, [](const Array& y) { return y; }, carry);
    };
    return np::sum(np::fori_loop(0, x.shape(0), step, np::zeros_like(x)));
  };
  const auto by_inner_loop = [](const Array& x) {
    const auto step = [&](const Array& i, const Array& carry) {
      const auto write = [&](const Array& j, Array y) {
        y.at(i, j) = np::tanh(y(i - 1, j) + x(i, j));
        return y;
      };
      return np::fori_loop(0, x.shape(1), write, carry);
    };
    return np::sum(np::fori_loop(1, x.shape(0), step, np::zeros_like(x)));
  };
  const Array x = computed(np::randn({scaled(3000), 16}));
  const auto check = [&](const auto& f) {
    EXPECT_THAT(f(x), IsCloseTo(written_row_by_row(x)));
    EXPECT_THAT(np::grad(f)(x), IsCloseTo(np::grad(read_row_by_row)(x), 1e-5));
    // A copy in each step would be one for each row.
    EXPECT_LE(cost_of([&] { return f(x); }).allocated_bytes, 100 * bytes_in(x));
    EXPECT_LE(cost_of([&] { return np::grad(f)(x); }).allocated_bytes, 250 * bytes_in(x));
  };
  check(by_branch);
  check(by_inner_loop);
}

// The peak of the gradient of `f` at `x`, in arrays of that size.
template <class Function>
int64_t copies_for_gradient(const Function& f, const Array& x) {
  return cost_of([&] { return np::grad(f)(x); }).peak_bytes / bytes_in(x);
}

TEST_P(MemoryTest, AGradientKeepsNoCarryThatItDoesNotNeedForEachStep) {
  using Pair = std::pair<Array, Array>;
  const int64_t steps = scaled(500);
  const Array x = computed(0.01 * np::randn({300, 300}));
  const auto unchanged = [&](const Array& w) {
    const auto step = [](const Array&, const Pair& c) {
      return Pair(c.first, np::tanh(np::matmul(c.first, c.second)));
    };
    return np::sum(np::fori_loop(0, steps, step, Pair(w, np::ones(300))).second);
  };
  const auto read_in_part = [&](const Array& start) {
    const auto step = [](const Array& i, Array y) {
      y.at(i % 299 + 1) = y(0) * y(i % 299);
      return y;
    };
    return np::sum(np::fori_loop(0, steps, step, start));
  };
  const auto not_differentiated = [&](const Array& w) {
    const Array factor = np::mean(w);
    const auto step = [&](const Array&, const Pair& c) {
      return Pair(np::sin(c.first), c.second * factor);
    };
    return np::fori_loop(0, steps, step, Pair(x, np::array(1.0))).second;
  };
  const auto shared_by_slices = [&](const Array& w) {
    const auto times = [&](const Array& c) { return np::matmul(w, c); };
    const auto step = [&](const Array&, const Array& c) {
      return np::cond(c(0) > 0, times, np::sin, c);
    };
    const auto one = [&](const Array& start) { return np::fori_loop(0, steps, step, start); };
    return np::sum(np::vmap(one)(x(slice(2))));
  };
  EXPECT_LE(copies_for_gradient(unchanged, x), 20);
  EXPECT_LE(copies_for_gradient(read_in_part, x), 20);
  EXPECT_LE(copies_for_gradient(not_differentiated, x), 20);
  EXPECT_LE(copies_for_gradient(shared_by_slices, x), 40);
}

}  // namespace
}  // namespace weft::testing

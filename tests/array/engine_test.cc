// When work happens, and what it costs, as `stats()` shows it.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <cmath>
#include <filesystem>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "weft/array/array.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

// Large enough to stay pending.
constexpr int64_t kCount = 20'000;
constexpr int64_t kBytes = kCount * 4;

Array computed(Array array) {
  np::eval(array);
  return array;
}

TEST(FusionTest, ASumOfAnExpressionAllocatesNoIntermediate) {
  const Array a = computed(np::full(16 << 20, 0.5));
  const Array b = computed(np::full(16 << 20, 2.0));
  const Array c = computed(np::full(16 << 20, -1.0));
  np::reset_stats();
  EXPECT_EQ(np::sum(np::exp(a * b + c)).item<float>(), 16 << 20);
  EXPECT_LT(np::stats().allocated_bytes, 1'000'000);
  EXPECT_LE(np::stats().kernels, 2);
}

TEST(FusionTest, SmallArraysAreComputedAtOnceAndLargeOnesWhenRead) {
  const Array small = np::ones(16);
  const Array large = computed(np::ones(kCount));
  np::reset_stats();
  const Array eager = small + small;
  EXPECT_EQ(np::stats().kernels, 1);
  const Array pending = (large + large) * large;
  EXPECT_EQ(np::stats().kernels, 1);
  EXPECT_EQ(pending.item<float>(0), 2);
  EXPECT_EQ(np::stats().kernels, 2);
}

TEST(FusionTest, ViewsOfPendingWorkFuseToo) {
  const Array x = computed(np::ones({200, 300}));
  np::reset_stats();
  const Array y = ((x * 2).reshape({300, 200}).T()(np::slice(none, none, 2)) + 1)(np::newaxis);
  EXPECT_EQ(np::sum(y).item<float>(), 3 * 100 * 300);
  EXPECT_EQ(np::stats().kernels, 1);
}

TEST(FusionTest, NoValueIsComputedAThirdTime) {
  const Array y = np::exp(computed(np::zeros(kCount)));
  np::reset_stats();
  np::eval(np::sum(y));
  EXPECT_LT(np::stats().allocated_bytes, kBytes);
  np::eval(np::max(y));
  EXPECT_EQ(detail::pending_function(y), nullptr);
}

TEST(FusionTest, AMapIsStoredBeforeItIsBroadcast) {
  const Array row = np::exp(computed(np::zeros(kCount)));
  EXPECT_EQ(np::sum(np::ones({4, 1}) + row).item<float>(), 8 * kCount);
  EXPECT_EQ(detail::pending_function(row), nullptr);
}

TEST(MemoryTest, AnEndlessLoopHoldsConstantMemory) {
  Array x = np::zeros(kCount);
  const int64_t before = np::stats().live_bytes;
  np::reset_stats();
  for (int round = 0; round < 100'000; ++round) x = x + 1;
  EXPECT_NE(detail::pending_function(x), nullptr);
  np::eval(x);
  EXPECT_LT(np::stats().peak_bytes - before, 3 * kBytes);
  EXPECT_THAT(x, IsArray(np::full(kCount, 100'000.0)));
}

TEST(MemoryTest, PendingWorkKeepsFewInputsAlive) {
  Array total = np::zeros(kCount);
  np::reset_stats();
  for (int round = 0; round < 1000; ++round) total += computed(np::ones(kCount));
  EXPECT_LT(np::stats().peak_bytes, 32 * kBytes);
  EXPECT_EQ(total.item<float>(0), 1000);
}

TEST(MemoryTest, WritingEachRowFromTheOneBeforeTakesLinearMemory) {
  for (const Shape& shape :
       {Shape{1000, 1000}, Shape{200, kCount}, Shape{5, kCount}, Shape{5000, 8}}) {
    np::reset_stats();
    Array x = np::zeros(shape);
    for (int64_t i = 1; i < shape[0]; ++i) x.at(i) = (x(i - 1) * 2 + 2) / 2;
    EXPECT_EQ(x.item<float>(-1, -1), shape[0] - 1);
    EXPECT_LE(np::stats().allocated_bytes, 4 * x.size() * 4) << shape;
  }
}

TEST(MemoryTest, AnUnsharedArrayIsWrittenInPlace) {
  Array x = computed(np::zeros({100, 1000}));
  const float* data = x.span<float>().data();
  x.at(3) += 1;
  x.at({1, 2}, np::slice(0, 10, 2)) = 5;
  EXPECT_EQ(x.span<float>().data(), data);
  const Array snapshot = x;
  x.at(3) = 7;
  EXPECT_EQ(snapshot.item<float>(3, 0), 1);
}

TEST(MemoryTest, ManyZerosAreNeverWritten) {
  np::reset_stats();
  Array x = computed(np::zeros(64 << 20, np::int8));
  EXPECT_EQ(np::stats().kernels, 0);
  x.at(-1) = 7;
  EXPECT_EQ(np::sum(x).item<int>(), 7);
}

TEST(MemoryTest, FreedBuffersArePooledWithinABound) {
  const int64_t before = np::stats().live_bytes;
  for (int64_t k = 0; k < 64; ++k) {
    // Never written, so the pages cost nothing.
    detail::allocate_host({(4 << 20) + k * k * 50'000}, np::uint8);
  }
  EXPECT_EQ(np::stats().live_bytes, before);
  EXPECT_GT(np::stats().pooled_bytes, 0);
  EXPECT_LE(np::stats().pooled_bytes, 512 << 20);
}

TEST(MemoryTest, RunningOutLeavesEverythingReadable) {
  const Array column = np::arange(1 << 24).reshape({-1, 1});
  const Array huge = column + column.T();
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT([&] { np::eval(huge); },
                ThrowsMessage<MemoryError>(HasSubstr("1125899906842624 bytes on the CPU")));
  }
  EXPECT_EQ(np::stats().pooled_bytes, 0);
  EXPECT_EQ(np::sum(huge(5, np::slice(3))).item<int>(), 18);
}

TEST(LateErrorTest, EveryReadThrowsAndNamesTheFunction) {
  const Array result = np::power(2, 5 - np::arange(kCount)) + 1;
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT([&] { np::sum(result); },
                ThrowsMessage<ValueError>(StartsWith("power: integers to negative")));
  }
}

TEST(LateErrorTest, ABadIndexInPendingWorkIsNeverFollowed) {
  EXPECT_THAT(
      [] { np::eval(np::ones(3)(np::arange(kCount) * 1000)); },
      ThrowsMessage<IndexError>(StartsWith("index: index 1000 is out of bounds for axis 0")));
}

TEST(LateErrorTest, WorkersReportTheFirstBadValueAndGoOnWorking) {
  const np::ScopedContext scope({.threads = 4});
  const Array exponents = (1 << 19) - np::arange(1 << 20);
  EXPECT_THAT([&] { np::eval(np::power(1, exponents)); },
              ThrowsMessage<ValueError>(::testing::EndsWith("got -1")));
  EXPECT_EQ(np::sum(exponents).item<int64_t>(), 1 << 19);
}

TEST(ThreadTest, ManyThreadsReadOnePendingArray) {
  for (int round = 0; round < 50; ++round) {
    const Array shared = (np::arange(kCount).reshape({100, -1}) * 2 + round).T();
    std::vector<std::jthread> readers;
    readers.reserve(4);
    for (int i = 0; i < 4; ++i) {
      readers.emplace_back([&] {
        EXPECT_EQ(np::sum(shared - round).item<int64_t>(), kCount * (kCount - 1));
        EXPECT_EQ(shared.span<int32_t>()[1], 400 + round);
      });
    }
  }
}

TEST(ThreadTest, AForkedChildComputes) {
  const np::ScopedContext scope({.threads = 2});
  const auto sums_up = [] { return np::sum(np::ones(1 << 20) * 2).item<int>() == 2 << 20; };
  ASSERT_TRUE(sums_up());
  const pid_t child = fork();
  if (child == 0) _exit(sums_up() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

// The child of a death test starts with no workers. Its exit code is how many `work` started.
void exit_with_workers_started_by(const auto& work) {
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  std::thread(pause).detach();  // A sanitizer starts its own thread along with the first.
  const auto before = threads();
  work();
  _exit(static_cast<int>(threads() - before));
}

TEST(ThreadDeathTest, PendingWorkKeepsTheThreadsOfItsCall) {
  const auto pending_with = [](int threads) {
    const np::ScopedContext scope({.threads = threads});
    return np::sin(np::arange(1 << 20, float32));
  };
  const Array alone = pending_with(1);
  const Array shared = pending_with(3);
  const np::ScopedContext scope({.threads = 5});
  using ::testing::ExitedWithCode;
  EXPECT_EXIT(exit_with_workers_started_by([&] { np::eval(alone); }), ExitedWithCode(0), "");
  EXPECT_EXIT(exit_with_workers_started_by([&] { np::eval(shared); }), ExitedWithCode(2), "");
  EXPECT_EXIT(exit_with_workers_started_by([&] { np::eval(np::sum(alone)); }), ExitedWithCode(0),
              "");
  np::eval(alone);
  EXPECT_EQ(np::get_context().threads, 5);
}

TEST(VarianceTest, AGivenMeanIsANumberOfTheArraysDtype) {
  EXPECT_THAT(var(array({1e8 + 0.5, 1e8 + 1.5}, float64), none, {.mean = 1e8 + 1}),
              IsArray(array(0.25, float64)));
  EXPECT_THAT(var(array({0, 1}, float16), none, {.mean = 0.5}), IsArray(array(0.25, float16)));
}

TEST(DivisionTest, IsExactOnBothSidesOfWhatGoesThroughDoubles) {
  for (int bits = 48; bits < 55; ++bits) {
    for (const int64_t divisor : {int64_t{1}, int64_t{3}, int64_t{-7}, (int64_t{1} << bits) - 1}) {
      for (const int64_t x :
           {(int64_t{1} << bits) - 1, -(int64_t{1} << bits), int64_t{1} << bits}) {
        EXPECT_EQ(fmod(full(9, x, int64), divisor).item<int64_t>(4), x % divisor) << x;
        if (x < 0 || divisor < 0) continue;
        EXPECT_EQ(floor_divide(full(9, x, uint64), divisor).item<int64_t>(4), x / divisor) << x;
      }
    }
  }
}

TEST(HostTest, TheCallersRoundingModeChangesNothing) {
  for (const int64_t count : {int64_t{3}, int64_t{1} << 20}) {
    const auto compute = [&] { return computed(np::arange(count) / 7 + 0.1); };
    const Array expected = compute();
    std::fesetround(FE_DOWNWARD);
    const Array actual = compute();
    std::fesetround(FE_TONEAREST);
    EXPECT_THAT(actual, HasBitsOf(expected));
  }
}

TEST(HostTest, TheCallersRoundingModeChangesNoRangeItemOrText) {
  const Array tenth = np::array(0.1, float64);
  const Array borderline = np::array({1e-4, 1e-3}, float32);  // Any smaller needs exponents.
  const std::string expected_text = (std::ostringstream() << borderline).str();
  const Array expected = np::arange(0.1, 2.0, 0.3, float64);
  for (const int mode : {FE_DOWNWARD, FE_UPWARD}) {
    std::ostringstream text;
    std::fesetround(mode);
    const Array range = np::arange(0.1, 2.0, 0.3, float64);
    const auto item = tenth.item<float>();
    text << borderline;
    std::fesetround(FE_TONEAREST);
    EXPECT_THAT(range, HasBitsOf(expected));
    EXPECT_EQ(item, 0.1f);
    EXPECT_EQ(text.str(), expected_text);
  }
}

TEST(HostTest, PendingWorkKeepsThePrecisionOfItsCall) {
  const Array thirds = [] {
    const np::ScopedContext scope({.precision = Precision::numpy});
    return np::arange(kCount) / 3;
  }();
  ASSERT_NE(detail::pending_function(thirds), nullptr);
  EXPECT_EQ(thirds.item<double>(1), 1.0 / 3);
}

// It is made before weft's own statics, and so destroyed after them.
const struct ComputesAfterMain {
  ~ComputesAfterMain() {
    if (np::sum(np::ones(1 << 20) * 2).item<int>() != 2 << 20) _exit(1);
  }
} kComputesAfterMain{};

const Array kMadeBeforeMain = np::arange(kCount) * 2;

TEST(HostTest, AGlobalArrayWorks) { EXPECT_EQ(kMadeBeforeMain.item<int>(3), 6); }

}  // namespace
}  // namespace weft::testing

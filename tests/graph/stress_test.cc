// Many threads share arrays, plans and an archive. It is meant for --config=tsan above all.

#include <gtest/gtest.h>

#include <barrier>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <thread>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/io/npz.h"
#include "weft/ops/manipulation/sort.h"
#include "weft/ops/math/math.h"

namespace weft::testing {
namespace {

constexpr int kThreads = 8;
constexpr int kRounds = 12;
constexpr int64_t kRows = 300;
constexpr int64_t kColumns = 200;  // With the rows, enough to be fused and to wake the workers.
constexpr int64_t kCount = kRows * kColumns;
constexpr int64_t kTotal = kCount * (kCount - 1) / 2;

TEST(StressTest, EverythingIsSharedByEveryThread) {
  const Array counts = arange(kCount, float64).reshape({kRows, kColumns});
  std::vector<std::byte> bytes;
  savez_compressed(bytes, {{"counts", counts}});

  for (int round = 0; round < kRounds; ++round) {
    // Each is new, so that the threads race for its first use.
    const Array pending = (counts + round).T();
    const Npz archive = load_npz(bytes);
    const auto total = jit([](const Array& x) { return sum(x); });
    const auto slope = jit(grad([](const Array& x) { return sum(x * x) / 2; }));
    const std::vector<std::function<void(int)>> jobs = {
        [&](int) { EXPECT_EQ(sum(pending - round).item<int64_t>(), kTotal); },
        [&](int thread) { EXPECT_EQ(pending.span<double>()[thread], thread * kColumns + round); },
        [&](int) { EXPECT_EQ(total(archive["counts"]).item<int64_t>(), kTotal); },
        [&](int thread) { EXPECT_EQ(total(ones(thread % 3)).item<int>(), thread % 3); },
        [&](int) { EXPECT_FALSE(max(slope(pending) != pending)); },
        [&](int) { EXPECT_EQ(sum(vmap(total)(counts)).item<int64_t>(), kTotal); },
        [&](int) {
          EXPECT_EQ(sum(matmul(counts, ones({kColumns, 2}, float64))).item<int64_t>(), 2 * kTotal);
        },
        [&](int) { EXPECT_EQ(sort(pending.reshape({-1})).item<int>(5), round + 5); },
        [&](int thread) {
          Array mine = pending;
          mine.at(0, 0) = -thread;
          EXPECT_EQ(mine.item<int>(0, 0), -thread);
          EXPECT_EQ(pending.item<int>(0, 0), round);
        },
        [&](int) { EXPECT_THROW(eval(pending(arange(kCount))), IndexError); },
    };
    std::barrier start(kThreads);
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (int thread = 0; thread < kThreads; ++thread) {
      threads.emplace_back([&, thread] {
        const ScopedContext scope({.threads = 1 + thread % 3});
        std::minstd_rand choices(1 + round * kThreads + thread);
        start.arrive_and_wait();
        for (size_t i = 0; i < jobs.size(); ++i) jobs[choices() % jobs.size()](thread);
      });
    }
  }
}

}  // namespace
}  // namespace weft::testing

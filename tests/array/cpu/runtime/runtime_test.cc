#include <gtest/gtest.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "weft/array/base/float_mode.h"
#include "weft/array/base/function_ref.h"
#include "weft/array/cpu/runtime/simd_target.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/system/os/processors.h"

namespace weft::detail::cpu {
namespace {

bool covers_once(int threads, int count) {
  std::vector<int> visits(static_cast<size_t>(count));
  std::vector<std::atomic<bool>> in_use(static_cast<size_t>(std::max(threads, 1)));
  std::atomic<bool> valid = true;
  parallel_for(threads, count, [&](int64_t begin, int64_t end, int worker) {
    std::atomic<bool>& mine = in_use.at(static_cast<size_t>(worker));
    if (begin >= end || mine.exchange(true)) valid = false;
    for (int64_t i = begin; i < end; ++i) ++visits.at(static_cast<size_t>(i));
    mine = false;
  });
  return valid && std::ranges::count(visits, 1) == count;
}

// Runs `action` on `threads` threads that are all inside the loop at once. Hangs if some never
// come.
void on_every_worker(int threads, FunctionRef<void(int64_t index, int worker)> action) {
  std::atomic<int> arrived = 0;
  parallel_for(threads, threads, [&](int64_t begin, int64_t, int worker) {
    ++arrived;
    while (arrived < threads) std::this_thread::yield();
    action(begin, worker);
  });
}

// Death tests then start a new process, in which nothing has been cached yet.
void use_fresh_processes() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

struct UsesPoolOutsideMain {
  bool worked_before_main = covers_once(3, 1000);
  ~UsesPoolOutsideMain() {
    if (!covers_once(3, 1000)) std::abort();
  }
};
const UsesPoolOutsideMain kOutsideMain;

TEST(ParallelForTest, WorksBeforeAndAfterMain) { EXPECT_TRUE(kOutsideMain.worked_before_main); }

TEST(ParallelForTest, VisitsEachIndexOnceWithDistinctWorkers) {
  for (int round = 0; round < 20; ++round) {
    for (const int threads : {0, 1, 2, 5, 9}) {
      for (const int count : {0, 1, 2, 3, 17, 1000}) {
        ASSERT_TRUE(covers_once(threads, count)) << threads << " threads, count " << count;
      }
    }
  }
}

TEST(ParallelForTest, SplitsTheLargestCountWithoutOverflow) {
  std::atomic<int64_t> total = 0;
  parallel_for(3, std::numeric_limits<int64_t>::max(),
               [&](int64_t begin, int64_t end, int) { total += end - begin; });
  EXPECT_EQ(total, std::numeric_limits<int64_t>::max());
}

TEST(ParallelForTest, SleepingWorkersWakeAndStartOnTheirOwnShares) {
  for (int round = 0; round < 3; ++round) {
    on_every_worker(4, [](int64_t index, int worker) { EXPECT_EQ(index, worker); });
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

TEST(ParallelForTest, OthersFinishTheShareOfAStalledWorker) {
  constexpr int64_t kCount = 1000;
  std::atomic<int64_t> claimed = 0;
  parallel_for(2, kCount, [&](int64_t begin, int64_t end, int worker) {
    claimed += end - begin;
    while (worker == 0 && claimed < kCount) std::this_thread::yield();
  });
  EXPECT_EQ(claimed, kCount);
}

TEST(ParallelForTest, NestedCallRunsInline) {
  on_every_worker(3, [](int64_t, int) {
    const auto outer = std::this_thread::get_id();
    parallel_for(3, 100, [&](int64_t begin, int64_t end, int) {
      EXPECT_EQ(std::this_thread::get_id(), outer);
      EXPECT_EQ(end - begin, 100);
    });
  });
}

TEST(ParallelForTest, ManyThreadsMayCallAtOnce) {
  std::vector<std::thread> callers;
  callers.reserve(8);
  for (int i = 0; i < 8; ++i) {
    callers.emplace_back([] {
      for (int round = 0; round < 200; ++round) ASSERT_TRUE(covers_once(3, 200));
    });
  }
  for (std::thread& caller : callers) caller.join();
}

TEST(ParallelForTest, RethrowsTheLowestFailureWithItsType) {
  struct BadIndex {
    int64_t index;
  };
  for (int round = 0; round < 200; ++round) {
    try {
      parallel_for(4, 1000, [](int64_t begin, int64_t end, int) {
        if (end > 240) throw BadIndex{std::max<int64_t>(begin, 240)};
      });
      FAIL() << "nothing was thrown";
    } catch (const BadIndex& failure) {
      ASSERT_EQ(failure.index, 240);
    }
  }
}

TEST(ParallelForTest, ThrowsOnlyAfterAllWorkersStop) {
  std::atomic<int> finished = 0;
  const auto caller_throws = [&](int64_t, int worker) {
    if (worker == 0) throw std::out_of_range("first");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    ++finished;
  };
  EXPECT_THROW(on_every_worker(3, caller_throws), std::out_of_range);
  EXPECT_EQ(finished, 2);
}

TEST(ParallelForTest, ChildOfAForkGetsItsOwnWorkers) {
  // The fork comes from inside a loop, so that the child inherits a pool that is in use.
  on_every_worker(3, [](int64_t, int worker) {
    if (worker != 0) return;
    const pid_t child = fork();
    if (child == 0) {
      alarm(30);
      on_every_worker(3, [](int64_t, int) {});
      _exit(covers_once(3, 1000) ? 0 : 1);
    }
    int status = -1;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
  });
}

bool rounds_to_nearest() {
  const volatile float tiny = 1e-20F;
  return 1.0F + tiny == 1.0F && 1.0F - tiny == 1.0F;
}

TEST(FloatModeTest, WorkersIgnoreTheHostsRounding) {
  std::fesetround(FE_UPWARD);
  on_every_worker(12, [](int64_t, int worker) { EXPECT_TRUE(rounds_to_nearest()) << worker; });
  EXPECT_FALSE(rounds_to_nearest());
  std::fesetround(FE_TONEAREST);
}

#if defined(__x86_64__)
TEST(FloatModeTest, KeepsSubnormalsAndThenRestoresFlushing) {
  const auto keeps_subnormals = [] {
    const volatile float smallest = std::numeric_limits<float>::denorm_min();
    const volatile float twice = smallest + smallest;
    return twice > 0;
  };
  constexpr unsigned kFlushInputsAndResults = 0x8040;
  const unsigned original = _mm_getcsr();
  _mm_setcsr(original | kFlushInputsAndResults);
  {
    const StandardFloatMode mode;
    EXPECT_TRUE(keeps_subnormals());
  }
  EXPECT_FALSE(keeps_subnormals());
  _mm_setcsr(original);
}
#endif

TEST(ThreadCountTest, RefusesAllButPositiveIntegers) {
  for (const char* setting : {"0", "-2", "two", "2x", " 2", "1.5", "99999999999"}) {
    EXPECT_THROW(parse_thread_count(setting), std::invalid_argument) << setting;
  }
}

TEST(ThreadCountTest, QuotaIsTheTightestOfTheGroupAndItsAncestors) {
  struct Case {
    std::vector<std::pair<std::string, std::string>> files;
    std::optional<int> quota;
  };
  const Case cases[] = {
      {{}, std::nullopt},
      {{{"proc/self/cgroup", "0::/"}, {"sys/fs/cgroup/cpu.max", "max 100000"}}, std::nullopt},
      {{{"proc/self/cgroup", "0::/a/b"},
        {"sys/fs/cgroup/a/b/cpu.max", "800000 100000"},
        {"sys/fs/cgroup/a/cpu.max", "250000 100000"}},
       3},
      {{{"proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/docker/1"},
        {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000"},
        {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}},
       1},
  };
  const auto root = std::filesystem::path(testing::TempDir()) / "cgroup_root";
  for (const auto& [files, quota] : cases) {
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories((root / name).parent_path());
      std::ofstream(root / name) << text << '\n';
    }
    EXPECT_EQ(os::cgroup_quota(root), quota);
    std::filesystem::remove_all(root);
  }
}

// Prints what `query` returns or throws with the variable set, and exits.
template <class Query>
[[noreturn]] void report(const char* variable, const char* value, Query query) {
  setenv(variable, value, 1);
  try {
    std::cerr << "got " << query();
  } catch (const std::invalid_argument& error) {
    std::cerr << error.what();
  }
  std::exit(0);
}

TEST(EnvironmentTest, SetsTheThreadCount) {
  use_fresh_processes();
  const testing::ExitedWithCode exits(0);
  EXPECT_EXIT(report("WEFT_THREADS", "37", default_thread_count), exits, "got 37");
  EXPECT_EXIT(report("WEFT_THREADS", "x", default_thread_count), exits, "WEFT_THREADS.*\"x\"");
}

TEST(EnvironmentTest, CapsTheSimdTarget) {
  use_fresh_processes();
  const testing::ExitedWithCode exits(0);
#if defined(__x86_64__)
  EXPECT_EXIT(report("WEFT_SIMD", "sse4", simd_target_name), exits, "got sse4");
#endif
  EXPECT_EXIT(report("WEFT_SIMD", "mmx", simd_target_name), exits, "WEFT_SIMD.*\"mmx\"");
}

#if defined(__linux__)
TEST(PlacementTest, MovesAThreadAndLeavesItsAffinity) {
  cpu_set_t before;
  ASSERT_EQ(sched_getaffinity(0, sizeof(before), &before), 0);
  // The system may move the thread at any time, but hardly back again every time.
  bool moved = false;
  for (int attempt = 0; attempt < 100 && !moved; ++attempt) {
    const int processor = os::current_processor();
    os::move_away_from(processor);
    moved = os::current_processor() != processor;
  }
  EXPECT_EQ(moved, CPU_COUNT(&before) > 1);
  cpu_set_t after;
  ASSERT_EQ(sched_getaffinity(0, sizeof(after), &after), 0);
  EXPECT_TRUE(CPU_EQUAL(&before, &after));
}
#endif

}  // namespace
}  // namespace weft::detail::cpu

// How work reaches the queue: batches, barriers, recorded command buffers and waits.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <thread>
#include <vector>

#include "weft/array/array.h"
#include "weft/graph/cond.h"
#include "weft/graph/grad.h"
#include "weft/graph/jit.h"
#include "weft/graph/loops.h"
#include "weft/ops/manipulation/take.h"
#include "weft/ops/math/math.h"
#include "weft/tests/gpu/vulkan/shim.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

TEST(BatchingTest, DependentDispatchesShareSubmissions) {
  Array x = numbers_on(Device::gpu()).astype(float32);  // A check of int32 is three commands.
  const int before = shim.submissions;
  for (int i = 0; i < 160; ++i) x = detail::contiguous(x + 1);
  EXPECT_THAT(x.to(Device::cpu()), IsArray(array({161, 162, 163}, float32)));
  EXPECT_LE(shim.submissions - before, 11);
}

// How many submissions `work` makes to a device that starts idle and then finishes nothing.
int submissions_while_busy(const std::function<void()>& work) {
  expect_computes(Device::gpu());
  const int before = shim.submissions;
  shim.busy = true;
  work();
  shim.busy = false;
  return shim.submissions - before;
}

TEST(BatchingTest, LargeDispatchesGoAtOnceUntilTheDeviceHasABacklog) {
  Array x = detail::contiguous(arange(1 << 21).to(Device::gpu()));
  const auto add = [&](int times) {
    for (int i = 0; i < times; ++i) x = detail::contiguous(x + 1);
  };
  EXPECT_EQ(submissions_while_busy([&] { add(1); }), 1);
  EXPECT_EQ(submissions_while_busy([&] { add(1 + 1 + 2 + 4 + 8); }), 5);
  EXPECT_EQ(x(5).item<int>(), 5 + 17);
}

TEST(BatchingTest, OfLoopsAndBranchesOnlyAWhileLoopWaits) {
  const ScopedContext context({.device = Device::gpu()});
  const auto waits_of = [](const auto& f, const ArrayLike& expected) {
    const Array x = array(3.0);
    EXPECT_THAT(f(x), IsArray(expected));  // This leaves the device idle.
    const int before = shim.waits;
    shim.busy = true;
    detail::contiguous(f(x));
    shim.busy = false;
    return shim.waits - before;
  };
  const auto halve = [](const Array& x) { return x / 2; };
  const auto triple = [](const Array& x) { return x * 3; };
  const auto two_steps = [&](const Array& start) {
    const auto step = [&](const Array&, const Array& x) { return cond(x > 2, halve, triple, x); };
    return fori_loop(0, 2, step, start);
  };
  const auto until_small = [&](const Array& x) {
    return while_loop([](const Array& y) { return y > 1; }, halve, x);
  };
  EXPECT_EQ(waits_of(two_steps, 4.5), 0);
  EXPECT_EQ(waits_of(grad(two_steps), 1.5), 0);
  EXPECT_GT(waits_of(until_small, 0.75), 0);
}

TEST(BatchingTest, ALongProductIsSeveralBatchesAndStillRight) {
  const Array rows =
      detail::contiguous((arange(1024 * 1536) % 7).reshape({1536, 1024}).astype(float32));
  const Array on_gpu = rows.to(Device::gpu());
  eval(on_gpu);
  const int before = shim.submissions;
  const Array product = detail::contiguous(matmul(on_gpu, on_gpu.T()));
  EXPECT_GE(shim.submissions - before, 4);  // 2.4e9 multiply-adds, on a software device.
  EXPECT_THAT(product.to(Device::cpu()), IsArray(matmul(rows, rows.T())));
}

TEST(BatchingTest, EachChunkOfATransferGoesAtOnce) {
  const Array host = detail::contiguous(arange(6 << 20, int32));
  EXPECT_EQ(submissions_while_busy([&] { detail::contiguous(host.to(Device::gpu())); }), 6);
}

TEST(BatchingTest, IndependentDispatchesNeedNoBarrier) {
  const Array x = detail::contiguous(numbers_on(Device::gpu()).astype(float32));
  expect_computes(Device::gpu());
  std::vector<Array> results(10);
  const int before = shim.barriers;
  for (Array& result : results) result = detail::contiguous(x + 1);
  EXPECT_LE(shim.barriers - before, 1);
}

TEST(BatchingTest, StagingMemoryIsGivenBack) {
  const Array host = ones(1 << 21);
  const auto round_trip = [&] { return host.to(Device::gpu()).to_vector<float>(); };
  round_trip();
  const int before = shim.buffers;
  for (int i = 0; i < 10; ++i) round_trip();
  EXPECT_LE(shim.buffers, before + 2);
}

// Several kernels, a temporary, a number from the host, and a check.
Array running_picks(const Array& x, const Array& at, const Array& scale) {
  return cumsum(take(cumsum(x) * scale, at));
}

TEST(ReplayTest, RecordsAndAllocatesNothingAndStillSeesItsOwnArguments) {
  const auto planned = jit(running_picks);
  const Array all = detail::contiguous(arange(40.0).to(Device::gpu()));
  const Array at = array({0, 2}).to(Device::gpu());
  const auto call = [&](int first) {
    return planned(all(slice(first, first + 3)), at, first + 0.5);
  };
  const auto twenty_calls = [&] {
    std::vector<Array> results;
    results.reserve(20);
    for (int first = 0; first < 20; ++first) results.push_back(call(first));
    return results;
  };
  eval(twenty_calls());

  const int dispatches = shim.dispatches;
  const int descriptor_updates = shim.descriptor_updates;
  const int new_buffers = shim.new_buffers;
  const int replays = shim.replays;
  const std::vector<Array> results = twenty_calls();
  EXPECT_EQ(shim.dispatches, dispatches);
  EXPECT_EQ(shim.descriptor_updates, descriptor_updates);
  EXPECT_EQ(shim.new_buffers, new_buffers);
  EXPECT_EQ(shim.replays - replays, 20);
  for (int first = 0; first < 20; ++first) {
    EXPECT_THAT(results[first].to(Device::cpu()),
                IsArray(array({first * (first + 0.5), (4 * first + 3) * (first + 0.5)})));
  }
}

TEST(ReplayTest, ABadValueSpoilsOnlyItsOwnRun) {
  const auto planned = jit(running_picks);
  const Array x = ones(3).to(Device::gpu());
  std::vector<Array> results;
  for (const int index : {0, 1, 2, 7, 1})
    results.push_back(planned(x, array({index}).to(Device::gpu()), 1.0));
  EXPECT_EQ(results[4].item<float>(), 2);
  EXPECT_THROW(eval(results[3]), IndexError);
  EXPECT_EQ(results[2].item<float>(), 3);
}

TEST(ReplayTest, ThreadsShareOneRecording) {
  const auto planned = jit(running_picks);
  const Array at = array({2}).to(Device::gpu());
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (int number = 1; number <= 3; ++number) {
    threads.emplace_back([&, number] {
      const Array x = full({3}, number * 1.0).to(Device::gpu());
      for (int i = 0; i < 40; ++i) EXPECT_EQ(planned(x, at, i * 1.0).item<float>(), 3 * number * i);
    });
  }
}

TEST(ReplayTest, AScanOfAThousandStepsIsAFewSubmissions) {
  const ScopedContext context({.device = Device::gpu()});
  // No loop's shader holds a scan.
  const auto step = [](const Array& sum, const Array& x) {
    return std::pair(sum + cumsum(x), none);
  };
  const Array xs = detail::contiguous(ones({1000, 3}));
  expect_computes(Device::gpu());
  const int submissions = shim.submissions;
  const int dispatches = shim.dispatches;
  const Array total = scan(step, zeros(3), xs).first;
  EXPECT_THAT(total.to(Device::cpu()), IsArray(array({1000.0, 2000.0, 3000.0}).to(Device::cpu())));
  EXPECT_LE(shim.submissions - submissions, 8);
  EXPECT_LE(shim.dispatches - dispatches, 10);
}

TEST(WaitTest, OnARealCardPollsBeforeItSleeps) {
  const auto polls_before_sleeping = [] {
    expect_computes(Device::gpu());
    const Array x = detail::contiguous(numbers_on(Device::gpu()).astype(float32));
    const int polls = shim.polls;
    const int waits = shim.waits;
    shim.busy = true;
    eval(x + 1);
    EXPECT_EQ(shim.waits - waits, 1);
    return shim.polls - polls;
  };
  in_new_process({}, [&] { EXPECT_EQ(polls_before_sleeping(), 2); });
  in_new_process({}, [&] {
    shim.is_discrete = true;
    EXPECT_GT(polls_before_sleeping(), 2);
  });
}

}  // namespace
}  // namespace weft::testing

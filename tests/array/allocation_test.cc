// Running a compiled plan calls the allocator for its results, and not for each of its kernels.

#include <gtest/gtest.h>
#include <cstddef>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>

#include "weft/weft.h"

namespace {

constinit std::atomic<int64_t> allocations = 0;

}  // namespace

// The linker sends the program's calls of malloc, new and new[] through these. See BUILD.
#define WEFT_COUNT_CALLS(symbol)                                  \
  void* real##symbol(size_t bytes) __asm__("__real_" #symbol);    \
  void* counted##symbol(size_t bytes) __asm__("__wrap_" #symbol); \
  void* counted##symbol(size_t bytes) {                           \
    ++allocations;                                                \
    return real##symbol(bytes);                                   \
  }
WEFT_COUNT_CALLS(malloc)
WEFT_COUNT_CALLS(_Znwm)
WEFT_COUNT_CALLS(_Znam)

namespace weft {
namespace {

using Step = Array (*)(const Array&);

struct Cost {
  int64_t allocations;
  int64_t kernels;
};

// Of one run of a plan that takes `steps` steps and then sums.
Cost cost_of(Step step, int steps) {
  const auto function = jit([=](Array x) {
    for (int i = 0; i < steps; ++i) x = step(x);
    return sum(x);
  });
  const Array x = random::Generator(0).normal({256, 256});
  // A worker gets its scratch memory in the first run that it takes part in, which may be any.
  int64_t fewest = std::numeric_limits<int64_t>::max();
  for (int run = 0; run < 6; ++run) {
    reset_stats();
    const int64_t before = allocations;
    eval(function(x));
    fewest = std::min(fewest, allocations - before);
  }
  return {fewest, stats().kernels};
}

void expect_no_allocation_for_each(Step step) {
  for (const int threads : {1, 2}) {
    const ScopedContext context({.threads = threads});
    const Cost few = cost_of(step, 3);
    const Cost many = cost_of(step, 23);
    ASSERT_GT(few.allocations, 0) << "the result was not counted";
    ASSERT_GE(many.kernels, few.kernels + 20);
    // The pool's list of free blocks takes a new page now and then.
    EXPECT_LE(many.allocations, few.allocations + 1) << threads << " threads";
  }
}

TEST(AllocationTest, KernelsOverRowsAllocateNothing) {
  expect_no_allocation_for_each([](const Array& x) {
    const Array weights = exp(x - max(x, -1, {.keepdims = true}));
    return (weights / sum(weights, -1, {.keepdims = true})).T();
  });
}

TEST(AllocationTest, ReductionsOfColumnsAllocateNothing) {
  expect_no_allocation_for_each([](const Array& x) { return tanh(x - mean(x, 0)); });
}

TEST(AllocationTest, ProductsWithEpiloguesAllocateNothing) {
  expect_no_allocation_for_each([](const Array& x) { return tanh(matmul(x, x) + 1); });
}

TEST(AllocationTest, ScansAndSortsAllocateNothing) {
  expect_no_allocation_for_each([](const Array& x) { return sin(cumsum(sort(x), 0)); });
}

}  // namespace
}  // namespace weft

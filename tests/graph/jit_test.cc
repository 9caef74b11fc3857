#include "weft/graph/jit.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "weft/array/state.h"
#include "weft/graph/autodiff.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

Array normal(const Shape& shape) {
  return detail::contiguous(np::random::Generator(0).normal(shape));
}

// The statistics of one run of a plan that exists already.
template <class Function>
Stats replayed(const Function& function, const Array& x) {
  const auto jitted = np::jit(function);
  EXPECT_THAT(jitted(x), HasBitsOf(function(x)));
  np::reset_stats();
  jitted(x);
  return np::stats();
}

Array softmax(const Array& x) {
  const Array exps = np::exp(x - np::max(x, -1, {.keepdims = true}));
  return exps / np::sum(exps, -1, {.keepdims = true});
}

TEST(PlanTest, ASoftmaxIsOneKernel) {
  for (const Shape& shape :
       {Shape{512, 1000}, Shape{4097, 10}, Shape{3, 5, 70}, Shape{2, 100'000}, Shape{50}}) {
    EXPECT_EQ(replayed(softmax, normal(shape)).kernels, 1) << shape;
  }
}

TEST(PlanTest, RowWisePassesKeepTheirIntermediatesSmall) {
  const Array x = normal({2048, 1000});
  const np::ScopedContext scope({.threads = 1});
  EXPECT_LT(replayed(softmax, x).allocated_bytes, 1.1 * x.size() * 4);
}

TEST(PlanTest, APassThatReadsOtherRowsWaitsForThem) {
  const auto f = [](const Array& x) {
    return x - np::sum(x, 1) + np::max(x, 1, {.keepdims = true})(np::slice(none, none, -1));
  };
  EXPECT_GT(replayed(f, normal({300, 300})).kernels, 1);
}

TEST(PlanTest, ARepeatedSubexpressionIsComputedOnce) {
  const auto f = [](const Array& x) { return np::matmul(x + 1, x) * np::matmul(x + 1, x); };
  EXPECT_EQ(replayed(f, normal({8, 8})).kernels, 2);
}

TEST(PlanTest, DeadCodeRunsNothing) {
  const auto f = [](const Array& x) {
    np::matmul(x, x);
    return x.T();
  };
  EXPECT_EQ(replayed(f, normal({8, 8})).kernels, 0);
}

TEST(PlanTest, ABufferIsLetGoAfterItsLastUse) {
  const auto f = [](Array x) {
    for (int i = 0; i < 20; ++i) x = np::matmul(x, x.T()) / 100;
    return x;
  };
  const Array x = normal({100, 100});
  const int64_t before = np::stats().live_bytes;
  EXPECT_LE(replayed(f, x).peak_bytes - before, 3 * x.size() * 4);
}

TEST(PlanTest, ALoopOfSmallWritesDoesNotCopyTheWholeEachTime) {
  const auto recurrence = [](Array x) {
    for (int i = 1; i < 100; ++i) x.at(i) = x(i - 1) + 1;
    return x;
  };
  const auto by_rows = [](const Array& x) {
    Array total = np::array(0.0);
    for (int i = 0; i < 100; ++i) total += np::sum(x(i) * x(i));
    return total;
  };
  const Array x = normal({100, 50});
  EXPECT_LE(replayed(recurrence, x).allocated_bytes, 4 * x.size() * 4);
  EXPECT_LE(replayed(np::grad(by_rows), x).allocated_bytes, 8 * x.size() * 4);
}

TEST(PlanTest, AWriteLeavesABaseThatIsStillWanted) {
  const auto f = np::jit([](Array x) {
    x.at(0) = 7;
    const Array returned = x;
    x.at(1) = 8;
    const Array read_later = x;
    x.at(2) = 9;
    return std::pair(returned, x + read_later);
  });
  const Array x = np::arange(4);
  EXPECT_THAT(f(x), ::testing::Pair(IsArray({7, 1, 2, 3}), IsArray({14, 16, 11, 6})));
  EXPECT_THAT(x, IsArray({0, 1, 2, 3}));
}

TEST(JitTest, TakesInputsOfAnyLayout) {
  const Array x = normal({40, 30});
  const auto f = np::jit(softmax);
  for (const Array& view : {x(np::slice(10, none)), x(np::slice(30)).T(), x(np::slice(30)) * 2}) {
    EXPECT_THAT(f(view), HasBitsOf(softmax(view)));
  }
}

TEST(JitTest, ResultsOfEarlierCallsStayAsTheyWere) {
  const auto f = np::jit([](const Array& x) { return std::pair(x * 2, np::zeros(1)); });
  std::vector<Array> results;
  for (const double value : {1.0, 2.0, 3.0, 4.0}) {
    auto [doubled, constant] = f(np::array({value}));
    constant.at(0) += value;
    results.push_back(doubled + constant);
  }
  EXPECT_THAT(results, ::testing::ElementsAre(IsArray({3.0}), IsArray({6.0}), IsArray({9.0}),
                                              IsArray({12.0})));
}

TEST(JitTest, PlansOnceForEachKey) {
  const auto f = np::jit([](const std::map<std::string, Array>& tree, int n,
                            const std::string& text, const auto& scale) {
    return tree.begin()->second * n * text.size() * tree.begin()->first.size() * scale;
  });
  const auto plans = [&](const std::string& key, const Array& x, int n, const std::string& text,
                         double scale) {
    np::reset_stats();
    EXPECT_THAT(f(std::map{std::pair(key, x)}, n, text, scale),
                HasBitsOf(x * n * text.size() * key.size() * scale));
    return np::stats().compilations;
  };
  EXPECT_EQ(plans("k", np::ones(2), 1, "a", 0.1), 1);
  EXPECT_EQ(plans("k", np::zeros(2) + 3, 1, "a", 0.7), 0);
  EXPECT_EQ(plans("kk", np::ones(2), 1, "a", 0.1), 1);
  EXPECT_EQ(plans("k", np::ones(3), 1, "a", 0.1), 1);
  EXPECT_EQ(plans("k", np::ones(2, np::float64), 1, "a", 0.1), 1);
  EXPECT_EQ(plans("k", np::ones(2, np::float16), 1, "a", 0.1), 1);
  EXPECT_EQ(plans("k", np::ones(2), 2, "a", 0.1), 1);
  EXPECT_EQ(plans("k", np::ones(2), 1, "ab", 0.1), 1);
  const np::ScopedContext scope({.precision = np::Precision::numpy});
  EXPECT_EQ(plans("k", np::ones(2, np::float32), 1, "a", 0.1), 1);
}

TEST(JitTest, AFloatArgumentActsAsTheDoubleOfThePlainCall) {
  const auto f = [](const Array& x, auto rate) {
    auto tripled = rate;
    tripled *= 3;
    const auto powers = [&](const Array& y) { return np::power(rate, y); };
    return std::vector{-rate * x,
                       +rate * x,
                       tripled * x,
                       x * (rate > 0.099999999999),
                       np::array(rate, np::float64) * x,
                       np::array({rate}),
                       np::grad(powers)(x)};
  };
  for (const DType dtype : {np::float16, np::float32, np::float64}) {
    const std::vector<Array> plain = f(np::array(1, dtype), 0.1);
    const std::vector<Array> planned = np::jit(f)(np::array(1, dtype), 0.1);
    for (size_t i = 0; i < plain.size(); ++i) EXPECT_THAT(planned[i], HasBitsOf(plain[i])) << i;
  }
}

TEST(JitTest, EmptyBranchesArePartOfTheKey) {
  using Rows = std::vector<std::vector<Array>>;
  const auto f = np::jit([](const Rows& rows) { return rows; });
  EXPECT_EQ(f(Rows{{np::ones(1)}}).size(), 1);
  EXPECT_EQ(f(Rows{{np::ones(1)}, {}}).size(), 2);
}

struct Tree {
  auto fields() { return std::tie(weight, children); }

  Array weight;
  std::vector<Tree> children;
};

template <class Factor>
struct Scaled {
  auto fields() { return std::tie(weight); }

  Array weight;
  Factor factor;
};

TEST(JitTest, SeesTheMembersOfAStructThatAreNotFields) {
  const auto f = np::jit([](const auto& all) { return all[0].weight * all[0].factor; });
  const auto by_name = np::jit([](const Scaled<std::string>& s) { return s.weight * s.factor[0]; });
  const Array one = np::array(1.0);
  for (const int n : {2, 3}) {
    EXPECT_THAT(f(std::vector{Scaled<int>{one, n}}), IsArray(1.0 * n));
    EXPECT_THAT(f(std::vector{Scaled<double>{one, n / 2.0}}), IsArray(n / 2.0));
    EXPECT_THAT(f(std::vector{Scaled<Array>{one, one * n}}), IsArray(1.0 * n));
    EXPECT_THAT(by_name(Scaled<std::string>{one, std::string(1, static_cast<char>(n))}),
                IsArray(1.0 * n));
  }
}

TEST(JitTest, AStructOfFieldsAloneIsPlannedOnce) {
  const auto f = np::jit([](const Tree& t) { return Tree{t.weight + t.children[0].weight, {}}; });
  np::reset_stats();
  for (const int n : {2, 3}) {
    EXPECT_THAT(f(Tree{np::array(n), {Tree{np::array(10), {}}}}).weight, IsArray(n + 10));
  }
  EXPECT_EQ(np::stats().compilations, 1);
}

TEST(JitTest, APlanLeavesFlagsAsTheFunctionDoes) {
  detail::Flag flag(true);
  const auto f = np::jit([&] { flag.set(false); });
  np::reset_stats();
  for (int call = 0; call < 3; ++call) {
    flag.set(true);
    f();
    EXPECT_FALSE(flag.get());
  }
  EXPECT_EQ(np::stats().compilations, 1);
}

TEST(JitTest, TheLeastRecentlyUsedOf256PlansGoes) {
  const auto f = np::jit([](const Array& x, int n) { return x + n; });
  const Array x = np::array(0);
  for (int n = 0; n < 256; ++n) f(x, n);
  f(x, 0);
  f(x, 256);
  np::reset_stats();
  f(x, 0);
  f(x, 2);
  EXPECT_EQ(np::stats().compilations, 0);
  EXPECT_THAT(f(x, 1), IsArray(1));
  EXPECT_EQ(np::stats().compilations, 1);
}

TEST(JitTest, ACapturedGeneratorDrawsAsItWouldWithout) {
  np::random::Generator plain(1);
  np::random::Generator captured(1);
  const auto f =
      np::jit([&] { return captured.uniform({3}) + np::random::Generator(2).uniform({3}); });
  for (int call = 0; call < 3; ++call) {
    EXPECT_THAT(f(), HasBitsOf(plain.uniform({3}) + np::random::Generator(2).uniform({3})));
  }
  EXPECT_THAT(captured.state(), IsArray(plain.state()));
}

TEST(JitTest, AFunctionThatSetsAFlagSeesItsEarlierValue) {
  detail::Flag training(true);
  const auto f = np::jit([&](const Array& x) {
    const Array y = x * training.get();
    training.set(false);
    return y;
  });
  for (int call = 0; call < 2; ++call) {
    training.set(true);
    EXPECT_THAT(f(np::array(3)), IsArray(3));
    EXPECT_FALSE(training.get());
  }
}

TEST(CaptureTest, EveryChangeToACapturedArrayIsSeen) {
  const std::vector<std::function<void(Array&)>> changes = {
      [](Array& w) { w += 9; },
      [](Array& w) { w = np::full(1, 10.0); },
      [](Array& w) { w.at(0) = 10; },
      [](Array& w) { w.at(w > 0) = 10; },
      [](Array& w) { w.at({0}) += 9; },
      [](Array& w) { w.edit<float>([](std::span<float> values) { values[0] = 10; }); },
      [](Array& w) { w = std::move(w) * 10; },
      [](Array& w) {
        Array other = np::full(1, 10.0);
        std::swap(w, other);
      },
  };
  // As an operand, behind work that is done while tracing, as a number, and as the result.
  const std::vector<std::function<Array(const Array&, const Array&)>> uses = {
      [](const Array& x, const Array& w) { return x * w; },
      [](const Array& x, const Array& w) { return x * np::sum(w.T() + 0); },
      [](const Array& x, const Array& w) { return x * w.item<double>(); },
      [](const Array&, const Array& w) { return w; },
  };
  for (const auto& use : uses) {
    for (const auto& change : changes) {
      Array w = np::ones(1);
      const Array copy = w;
      const auto f = np::jit([&](const Array& x) { return use(x, w); });
      EXPECT_THAT(f(np::ones(1)), IsArray({1.0}));
      change(w);
      np::reset_stats();
      for (int call = 0; call < 3; ++call) EXPECT_THAT(f(np::ones(1)), IsArray({10.0}));
      EXPECT_EQ(np::stats().compilations, 1);
    }
  }
}

TEST(CaptureTest, AnArrayOrGeneratorThatIsReplacedIsSeen) {
  std::vector<Array> weights = {np::array(1.0)};
  auto rng = std::make_unique<np::random::Generator>(1);
  const auto f = np::jit([&] { return rng->uniform({2}) + weights[0]; });
  f();
  rng = std::make_unique<np::random::Generator>(2);
  np::random::Generator plain(2);
  EXPECT_THAT(f(), HasBitsOf(plain.uniform({2}) + 1));
  weights = std::vector{np::array(5.0)};
  EXPECT_THAT(f(), HasBitsOf(plain.uniform({2}) + 5));
}

TEST(CaptureTest, CopiesArgumentsAndResultsComeAndGoWithoutANewPlan) {
  const Array w = np::array({2.0});
  const auto f = np::jit([&w, own = np::ones(1)](const Array& x) {
    Array local = w;
    local += own;
    return std::pair(x * local, w);
  });
  np::reset_stats();
  for (int call = 0; call < 3; ++call) {
    const auto copy_of_function = f;  // NOLINT(performance-unnecessary-copy-initialization)
    Array copy = w;
    auto [product, returned] = copy_of_function(copy);
    EXPECT_THAT(product, IsArray({6.0}));
    copy.at(0) = 7;
    returned += 1;
  }
  EXPECT_EQ(np::stats().compilations, 1);
}

TEST(CaptureTest, AFunctionThatChangesWhatItCapturesDoesSoAtEachCall) {
  Array count = np::array(0);
  std::vector<Array> totals = {np::array(0)};
  Array cleared;
  const auto counter = np::jit([&](const Array& x) { return x * (count += 1); });
  const auto adder = np::jit([&] { totals = std::vector{totals[0] + 2}; });
  const auto clear = np::jit([&] { cleared = np::array(0); });
  for (int call = 1; call <= 3; ++call) {
    EXPECT_THAT(counter(np::array(10)), IsArray(10 * call));
    adder();
    EXPECT_THAT(totals[0], IsArray(2 * call));
    cleared = np::array(call);
    clear();
    EXPECT_THAT(cleared, IsArray(0));
  }
}

TEST(CaptureTest, AnArrayThatTheFirstCallMakesAndKeepsIsWatchedToo) {
  std::optional<Array> table;
  const auto f = np::jit([&](const Array& x) {
    if (!table) table = np::array(2);
    return x * *table;
  });
  EXPECT_THAT(f(np::array(3)), IsArray(6));
  *table += 1;
  EXPECT_THAT(f(np::array(3)), IsArray(9));
}

TEST(CaptureTest, ACounterThatTheFirstCallMakesGoesOnCounting) {
  using Counter = std::optional<Array>;
  const std::vector<std::function<void(Counter&)>> ticks = {
      [](Counter& count) { (count ? *count : count.emplace(np::array(0))) += 1; },
      [](Counter& count) { count.emplace(count ? *count + 1 : np::array(1)); },
  };
  for (const auto& tick : ticks) {
    Counter read;
    Counter unread;
    const auto f = np::jit([&](const Array& x) {
      tick(read);
      return x * *read;
    });
    const auto g = np::jit([&] { ticks[0](unread); });
    for (int call = 1; call <= 3; ++call) {
      EXPECT_THAT(f(np::array(10)), IsArray(10 * call));
      g();
      EXPECT_THAT(*unread, IsArray(call));
    }
  }
}

TEST(CaptureTest, ATracedArrayThatTheFirstCallKeepsIsATraceErrorInTheNext) {
  std::optional<Array> previous;
  const auto change = np::jit([&](const Array& x) {
    const Array result = previous ? x - *previous : x;
    previous.emplace(x);
    return +result;
  });
  EXPECT_THAT(change(np::array(1)), IsArray(1));
  EXPECT_THAT([&] { change(np::array(5)); }, ThrowsMessage<TraceError>(HasSubstr("escaped")));
}

TEST(CaptureTest, WhatTheFirstCallOnlySetsUpIsNotPlannedForEver) {
  std::optional<Array> table;
  std::optional<np::random::Generator> rng;
  const auto lookup = np::jit([&](const Array& x) {
    if (!table) table.emplace(np::zeros(2)).at(1) = 7;
    return x + *table;
  });
  const auto draw = np::jit([&] { return (rng ? *rng : rng.emplace(1)).uniform({2}); });
  np::random::Generator plain(1);
  np::reset_stats();
  for (int call = 0; call < 4; ++call) {
    EXPECT_THAT(lookup(np::array(1.0)), IsArray({1.0, 8.0}));
    EXPECT_THAT(draw(), HasBitsOf(plain.uniform({2})));
  }
  EXPECT_EQ(np::stats().compilations, 3);
}

TEST(CaptureTest, AChangeToWrappedMemoryIsSeen) {
  float buffer[] = {0, 0};
  const Array wrapped = np::wrap(std::span(buffer), 2);
  const auto captures = np::jit([&](const Array& x) { return x * np::sum(wrapped); });
  const auto wraps =
      np::jit([&](const Array& x) { return x * np::sum(np::wrap(std::span(buffer), 2)); });
  const auto takes = np::jit([](const Array& x) { return np::sum(x); });
  for (const float value : {1.0F, 2.0F}) {
    buffer[1] = value;
    EXPECT_THAT(captures(np::array(10.0)), IsArray(10.0 * value));
    EXPECT_THAT(wraps(np::array(10.0)), IsArray(10.0 * value));
    np::reset_stats();
    EXPECT_THAT(takes(wrapped), IsArray(1.0 * value));
    EXPECT_EQ(np::stats().compilations, value == 1 ? 1 : 0);
  }
}

TEST(CaptureTest, RetiredPlansDoNotPileUp) {
  Array w = normal({1000});
  const auto f = np::jit([&](const Array& x, int n) { return x * w + n; });
  const Array x = np::array(1.0);
  f(x, 0);
  const int64_t before = np::stats().live_bytes;
  for (int n = 1; n < 20; ++n) {
    w = w + 1;
    f(x, n);
  }
  EXPECT_LT(np::stats().live_bytes, before + w.size() * 4);
}

TEST(CaptureTest, OneArrayIsCapturedByEveryThread) {
  Array w = np::array(0);
  const auto f = np::jit([&](const Array& x) { return x + w; });
  for (int round = 1; round <= 20; ++round) {
    w = np::array(round);
    std::vector<std::jthread> callers;
    callers.reserve(4);
    for (int id = 1; id <= 4; ++id) {
      callers.emplace_back(
          [&, id] { EXPECT_THAT(f(np::zeros(id, np::int32)), IsArray(np::full(id, round))); });
    }
  }
}

TEST(JitTest, ReadingOrKeepingATracedArrayIsATraceError) {
  EXPECT_THAT([] { np::jit([](const Array& x) { return x > 0 ? x : -x; })(np::array(1)); },
              ThrowsMessage<TraceError>(HasSubstr("use where")));
  Array escaped;
  np::jit([&](const Array& x) { escaped = x + 1; })(np::array(1));
  EXPECT_THAT([&] { escaped + 1; }, ThrowsMessage<TraceError>(HasSubstr("return it")));
  EXPECT_THAT([&] { escaped.item<int>(); }, ThrowsMessage<TraceError>(HasSubstr("escaped")));
}

TEST(JitTest, AnExceptionCachesNothingAndChangesNoState) {
  np::random::Generator rng(0);
  bool fails = true;
  const auto f = np::jit([&](const Array& index) {
    const Array drawn = rng.uniform({2});
    if (fails) throw std::out_of_range("mine");
    return drawn(index);
  });
  EXPECT_THROW(f(np::array(0)), std::out_of_range);
  fails = false;
  EXPECT_THAT([&] { f(np::array(2)); },
              ThrowsMessage<IndexError>(StartsWith("index: index 2 is out of bounds")));
  EXPECT_THAT(f(np::array(1)), IsArray(np::random::Generator(0).uniform({2})(1)));
}

TEST(JitTest, ANegativeIntegerPowerSpoilsOnlyItsOwnCall) {
  const auto f = np::jit([](const Array& n) { return np::power(2, n) + 1; });
  EXPECT_THAT([&] { np::eval(f(np::array({3, -1}))); },
              ThrowsMessage<ValueError>(StartsWith("power: integers to negative integer powers")));
  EXPECT_THAT(f(np::array({3, 0})), IsArray({9, 2}));
}

TEST(JitTest, ThreadsShareAFunctionAndItsGenerator) {
  np::random::Generator rng(0);
  const auto f = np::jit([&](const Array& x) { return np::floor(rng.uniform(x.shape())) + x; });
  {
    std::vector<std::jthread> callers;
    callers.reserve(4);
    for (int id = 0; id < 4; ++id) {
      callers.emplace_back([&, id] {
        for (int call = 0; call < 200; ++call) {
          const Array x = np::full(1 + call % 5, id + 0.5);
          EXPECT_THAT(f(x), IsArray(x));
        }
      });
    }
  }
  EXPECT_EQ(rng.state().item<int>(1), 800);
}

void on_a_64_kib_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, 64 << 10), 0);
  pthread_t thread;
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(DepthTest, ALongChainIsPlannedDifferentiatedAndFreedOnASmallStack) {
  on_a_64_kib_stack([] {
    const auto chain = [](Array y, int length) {
      for (int i = 0; i < length; ++i) y = y + 0.5;
      return y;
    };
    EXPECT_THAT(np::grad(chain)(1.0, 1'000'000), IsArray(1.0));
    EXPECT_THAT(np::jit(chain)(np::array(1.0), 200'000), IsArray(100'001.0));
  });
}

}  // namespace
}  // namespace weft::testing

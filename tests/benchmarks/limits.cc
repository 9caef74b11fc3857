#include "weft/tests/benchmarks/limits.h"

#include <benchmark/benchmark.h>

#include <array>
#include <span>
#include <string>
#include <vector>

#include "hwy/cache_control.h"
#include "weft/array/array.h"
#include "weft/array/cpu/runtime/thread_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/benchmarks/limits.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace weft::benchmarks::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using D = hn::ScalableTag<float>;

// With no `output`, only reads.
template <int kInputs, bool kPrefetches = true>
float sum_arrays(const std::array<const float*, kInputs> inputs, int64_t begin, int64_t end,
                 float* output, bool streams) {
  constexpr int64_t kAhead = 512;
  hn::Vec<D> total = hn::Zero(D());
  for (int64_t i = begin; i < end; i += hn::Lanes(D())) {
    hn::Vec<D> sum = hn::Zero(D());
    for (const float* input : inputs) {
      if (kPrefetches) hwy::Prefetch(input + i + kAhead);
      sum = hn::Add(sum, hn::Load(D(), input + i));
    }
    if (output == nullptr) {
      total = hn::Or(total, sum);
    } else if (streams) {
      hn::Stream(sum, D(), output + i);
    } else {
      hn::Store(sum, D(), output + i);
    }
  }
  hwy::FlushStream();
  return hn::ReduceSum(D(), total);
}

float move_memory(std::span<const float* const> in, int64_t begin, int64_t end, float* output,
                  bool streams) {
  if (output == nullptr && in.size() == 2) {
    return sum_arrays<2, /*kPrefetches=*/false>({in[0], in[1]}, begin, end, output, streams);
  }
  if (in.size() == 1) return sum_arrays<1>({in[0]}, begin, end, output, streams);
  if (in.size() == 2) return sum_arrays<2>({in[0], in[1]}, begin, end, output, streams);
  return sum_arrays<3>({in[0], in[1], in[2]}, begin, end, output, streams);
}

float multiply_add(int64_t operations, float seed) {
  // Enough independent chains to fill two pipelines of any latency.
  constexpr int kChains = 12;
  const hn::Vec<D> factor = hn::Set(D(), seed);
  hn::Vec<D> chains[kChains];
  for (int i = 0; i < kChains; ++i) chains[i] = hn::Set(D(), seed + i);
  for (; operations > 0; operations -= 2 * kChains * hn::Lanes(D())) {
    for (hn::Vec<D>& chain : chains) chain = hn::MulAdd(chain, factor, factor);
  }
  float total = 0;
  for (const hn::Vec<D>& chain : chains) total += hn::ReduceSum(D(), chain);
  return total;
}

}  // namespace weft::benchmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::benchmarks {
namespace {

HWY_EXPORT(move_memory);
HWY_EXPORT(multiply_add);

constexpr int64_t kPieces = 1024;

// Runs `work(begin, end)` over [0, count) once for each iteration.
template <class Work>
void on_all_threads(benchmark::State& state, int64_t count, const Work& work) {
  const int64_t piece = count / kPieces;
  for ([[maybe_unused]] const auto iteration : state) {
    detail::cpu::parallel_for(get_context().threads, kPieces, [&](int64_t begin, int64_t end, int) {
      float result = work(begin * piece, end * piece);
      benchmark::DoNotOptimize(result);
    });
  }
}

enum class Stores { kNone, kCached, kStreamed };

void time_memory(benchmark::State& state, int64_t count, int reads, Stores stores) {
  std::vector<Array> arrays(reads);
  std::vector<const float*> inputs;
  for (Array& array : arrays) {
    array = ones(count, float32);
    inputs.push_back(array.span<float>().data());
  }
  Array output = ones(count, float32);
  output.edit<float>([&](std::span<float> values) {
    float* const target = stores == Stores::kNone ? nullptr : values.data();
    on_all_threads(state, count, [&](int64_t begin, int64_t end) {
      return HWY_DYNAMIC_DISPATCH(move_memory)(inputs, begin, end, target,
                                               stores == Stores::kStreamed);
    });
  });
}

void time_arithmetic(benchmark::State& state) {
  on_all_threads(state, int64_t{1} << 31, [](int64_t begin, int64_t end) {
    return HWY_DYNAMIC_DISPATCH(multiply_add)(end - begin, 0.5f);
  });
}

}  // namespace

void register_limits() {
  const auto add = [](const std::string& name, auto function) {
    benchmark::RegisterBenchmark(name, function)->UseRealTime()->Unit(benchmark::kMicrosecond);
  };
  const auto add_memory = [&](const std::string& name, int64_t count, int reads, Stores stores) {
    add(name, [=](benchmark::State& state) { time_memory(state, count, reads, stores); });
  };
  // Which kind of store is faster depends on the machine.
  const auto add_writing = [&](const std::string& name, int64_t count, int reads) {
    add_memory(name + "/cached", count, reads, Stores::kCached);
    add_memory(name + "/streamed", count, reads, Stores::kStreamed);
  };
  // So does whether to read one prefetched stream, or the two halves at once.
  add_memory("limit_read_1/prefetched", 16 << 20, 1, Stores::kNone);
  add_memory("limit_read_1/halves", 8 << 20, 2, Stores::kNone);
  for (const int reads : {1, 2, 3})
    add_writing("limit_write_" + std::to_string(reads), 16 << 20, reads);
  add_writing("limit_write_1_4M", 4 << 20, 1);
  add("limit_fma", time_arithmetic);
}

}  // namespace weft::benchmarks
#endif

#include "weft/tests/benchmarks/limits.h"

#include <benchmark/benchmark.h>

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

float sum_arrays(std::span<const float* const> inputs, int64_t begin, int64_t end, float* output) {
  hn::Vec<D> total = hn::Zero(D());
  for (int64_t i = begin; i < end; i += hn::Lanes(D())) {
    hn::Vec<D> sum = hn::Load(D(), inputs[0] + i);
    for (const float* input : inputs.subspan(1)) sum = hn::Add(sum, hn::Load(D(), input + i));
    if (output != nullptr) hn::Stream(sum, D(), output + i);
    total = hn::Or(total, sum);
  }
  hwy::FlushStream();
  return hn::ReduceSum(D(), total);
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

HWY_EXPORT(sum_arrays);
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

void time_memory(benchmark::State& state, int reads, bool writes) {
  constexpr int64_t kCount = 16 << 20;
  std::vector<Array> arrays(reads);
  std::vector<const float*> inputs;
  for (Array& array : arrays) {
    array = ones(kCount, float32);
    inputs.push_back(array.span<float>().data());
  }
  Array output = zeros(kCount, float32);
  output.edit<float>([&](std::span<float> values) {
    on_all_threads(state, kCount, [&](int64_t begin, int64_t end) {
      return HWY_DYNAMIC_DISPATCH(sum_arrays)(inputs, begin, end, writes ? values.data() : nullptr);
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
  add("limit_read_1", [](benchmark::State& state) { time_memory(state, 1, false); });
  for (const int reads : {1, 2, 3}) {
    add("limit_write_" + std::to_string(reads),
        [=](benchmark::State& state) { time_memory(state, reads, true); });
  }
  add("limit_fma", time_arithmetic);
}

}  // namespace weft::benchmarks
#endif

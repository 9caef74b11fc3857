#include "weft/array/cpu/elimination/elimination.h"

#include <algorithm>
#include <cstdint>

#include "weft/array/cpu/gemm/partition.h"
#include "weft/array/cpu/runtime/thread_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/elimination/elimination.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/elimination/interleaved-inl.h"
#include "weft/array/cpu/elimination/recursive-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

// Below this side, threads gain little from sharing one matrix.
inline constexpr int64_t kShortestSharedSide = 192;

template <class T>
void eliminate_each(const Systems<T>& systems, int threads) {
  const int64_t side = std::max(systems.n, systems.m);
  if (side <= Interleaved<T>::kLongestSide) {
    const int64_t vectors = divide_up(systems.count, kLanes<T>);
    return parallel_for(threads, vectors, [&](int64_t begin, int64_t end, int) {
      const Interleaved<T> lanes(systems);
      for (int64_t i = begin; i < end; ++i) lanes.run(i * kLanes<T>);
    });
  }
  const auto in_turn = [&](int64_t begin, int64_t end, int threads_for_each) {
    Recursive<T> solver(systems, threads_for_each);
    for (int64_t i = begin; i < end; ++i) solver.run(i);
  };
  if (systems.count < threads && side >= kShortestSharedSide) {
    return in_turn(0, systems.count, threads);
  }
  parallel_for(threads, systems.count,
               [&](int64_t begin, int64_t end, int) { in_turn(begin, end, 1); });
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

template <class T>
void eliminate(const Systems<T>& systems, int threads) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(eliminate_each<T>)(systems, threads);
}

template void eliminate(const Systems<float>&, int);
template void eliminate(const Systems<double>&, int);

}  // namespace weft::detail::cpu
#endif

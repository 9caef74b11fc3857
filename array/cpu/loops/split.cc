#include "weft/array/cpu/loops/split.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/split.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
Split split_values(T* values, int64_t count, Pivots<T> pivots, T* between, T* above) {
  const hn::CappedTag<T, kSplitSlack> d;
  const auto low = hn::Set(d, pivots.low);
  const auto high = hn::Set(d, pivots.high);
  T* below = values;
  const T* const first_between = between;
  int64_t i = 0;
  for (const int64_t lanes = hn::Lanes(d); i + lanes <= count; i += lanes) {
    const auto v = hn::LoadU(d, values + i);
    const auto append = [&](auto chosen, T*& group) HWY_ATTR {
      hn::StoreU(hn::Compress(v, chosen), d, group);
      group += hn::CountTrue(d, chosen);
    };
    const auto is_below = hn::Lt(v, low);
    const auto is_not_above = hn::Le(v, high);
    append(is_below, below);
    append(hn::AndNot(is_below, is_not_above), between);
    append(hn::Not(is_not_above), above);
  }
  for (; i < count; ++i) split_one(values[i], pivots, below, between, above);
  return {below - values, (below - values) + (between - first_between)};
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

template <class T>
Split split(T* values, int64_t count, Pivots<T> pivots, T* between, T* above) {
  HWY_EXPORT_T(kVersions, split_values<T>);
  return HWY_DYNAMIC_DISPATCH_T(kVersions)(values, count, pivots, between, above);
}

template Split split(int32_t*, int64_t, Pivots<int32_t>, int32_t*, int32_t*);
template Split split(int64_t*, int64_t, Pivots<int64_t>, int64_t*, int64_t*);
template Split split(uint32_t*, int64_t, Pivots<uint32_t>, uint32_t*, uint32_t*);
template Split split(uint64_t*, int64_t, Pivots<uint64_t>, uint64_t*, uint64_t*);
template Split split(float*, int64_t, Pivots<float>, float*, float*);
template Split split(double*, int64_t, Pivots<double>, double*, double*);

}  // namespace weft::detail::cpu
#endif

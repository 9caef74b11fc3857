#include <algorithm>
#include <cmath>

#include "weft/array/cpu/loops/loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/search.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

// The order of `sort`, in which NaN is greatest.
template <class T>
bool precedes(T a, T b) {
  return !(a >= b) & !std::isnan(a);
}

// Whether the place of `value` is after `element`.
template <bool kRight, class T>
bool is_beyond(T element, T value) {
  return kRight ? !precedes(value, element) : precedes(element, value);
}

template <class T>
bool ascend(const T* values, int64_t count) {
  int descents = 0;
  for (int64_t i = 1; i < count; ++i) descents += precedes(values[i], values[i - 1]);
  return descents == 0;
}

// All the searches descend together and without branches, so their cache misses overlap.
template <bool kRight, class T>
void search(const void* haystack, int64_t length, const void* needles, int64_t count,
            int64_t* HWY_RESTRICT found) {
  const T* sorted = static_cast<const T*>(haystack);
  const T* values = static_cast<const T*>(needles);
  int64_t first = 0;
  // The places of values that ascend lie between those of the two ends, which are often close.
  if (count > 0 && ascend(values, count)) {
    const auto place = [&](T value) {
      const auto is_passed = [&](T element) { return is_beyond<kRight>(element, value); };
      return std::partition_point(sorted + first, sorted + length, is_passed) - sorted;
    };
    first = place(values[0]);
    length = place(values[count - 1]) - first;
  }
  std::fill_n(found, count, first);
  // Each answer lies in [found, found + length].
  while (length > 0) {
    const int64_t step = length - length / 2;
    // Apart from the loads, the comparisons vectorise. In one loop, Clang makes branches of them.
    T probes[kMostSearches];
    for (int64_t i = 0; i < count; ++i) probes[i] = sorted[found[i] + step - 1];
    for (int64_t i = 0; i < count; ++i) {
      found[i] += -static_cast<int64_t>(is_beyond<kRight>(probes[i], values[i])) & step;
    }
    length /= 2;
  }
}

SearchLoop search_loop(DType dtype, bool right) {
  return with_lane_type<SearchLoop>(
      dtype, [&]<class T>() -> SearchLoop { return right ? &search<true, T> : &search<false, T>; });
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(search_loop);

SearchLoop find_search_loop(DType dtype, bool right) {
  return HWY_DYNAMIC_DISPATCH(search_loop)(dtype, right);
}

}  // namespace weft::detail::cpu
#endif

// Floyd and Rivest's selection: a sample gives two pivots that most likely lie close around the
// wanted place, so one pass leaves few values to look at again. Highway's VQSelect would not do, as
// the order that it leaves differs between runs and between instruction sets.

#include "weft/array/cpu/passes/partition.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "hwy/base.h"
#include "hwy/contrib/sort/vqsort.h"
#include "weft/array/cpu/loops/split.h"
#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/passes/keys.h"

namespace weft::detail::cpu {
namespace {

// Up to this many values, sorting is quicker.
constexpr int64_t kFewValues = 256;

template <class T>
void sort_all(T* values, int64_t count) {
  using Key = typename Keys<T>::Key;
  for (T& value : std::span(values, count)) value = std::bit_cast<T>(Keys<T>::encode(value));
  hwy::VQSort(reinterpret_cast<Key*>(values), count, hwy::SortAscending());
  for (T& value : std::span(values, count)) value = Keys<T>::decode(std::bit_cast<Key>(value));
}

void sort_all(hwy::uint128_t* values, int64_t count) {
  hwy::VQSort(values, count, hwy::SortAscending());
}

template <class T>
Split split_any(T* values, int64_t count, Pivots<T> pivots, T* between, T* above) {
  return split(values, count, pivots, between, above);
}

// No vector has lanes this wide.
Split split_any(hwy::uint128_t* values, int64_t count, Pivots<hwy::uint128_t> pivots,
                hwy::uint128_t* between, hwy::uint128_t* above) {
  hwy::uint128_t* below = values;
  const hwy::uint128_t* const first_between = between;
  for (int64_t i = 0; i < count; ++i) split_one(values[i], pivots, below, between, above);
  return {below - values, (below - values) + (between - first_between)};
}

template <class T>
T as_pivot(T value) {
  if constexpr (std::floating_point<T>) {
    if (std::isnan(value)) return std::numeric_limits<T>::infinity();
  }
  return value;
}

// `sample` is working memory.
template <class T>
Pivots<T> choose_pivots(const T* values, int64_t count, int64_t place, T* sample) {
  // About the cube root of `count`, and then half the square of that.
  const int64_t root = int64_t{1} << (std::bit_width(static_cast<uint64_t>(count)) + 1) / 3;
  const int64_t size = root * root / 2;
  const int64_t stride = count / size;
  for (int64_t i = 0; i < size; ++i) {
    // Scattered within their strides, so that periodic data gives a fair sample.
    const auto jitter = static_cast<int64_t>(static_cast<uint64_t>(i) * 0x9E3779B97F4A7C15 >> 33);
    sample[i] = values[i * stride + jitter % stride];
  }
  sort_all(sample, size);
  const auto expected = static_cast<int64_t>(static_cast<double>(place) / count * size);
  const int64_t margin = root * 3 / 4;  // At least two standard deviations.
  return {as_pivot(sample[std::max<int64_t>(expected - margin, 0)]),
          as_pivot(sample[std::min(expected + margin, size - 1)])};
}

template <class T>
struct Selector {
  // Works on values [begin, end). Once no `rounds` are left it sorts, which bounds the worst case.
  void select(int64_t begin, int64_t end, int rounds) const {
    const auto first = std::ranges::lower_bound(places, begin);
    const auto last = std::ranges::lower_bound(places, end);
    if (first == last) return;
    T* const part = values + begin;
    const int64_t count = end - begin;
    if (count <= kFewValues * (last - first) || rounds == 0) return sort_all(part, count);

    const int64_t place = first[(last - first) / 2] - begin;
    const Split at =
        split_any(part, count, choose_pivots(part, count, place, between), between, above);
    std::copy_n(between, at.above - at.between, part + at.between);
    std::copy_n(above, count - at.above, part + at.above);
    const int64_t bounds[] = {0, at.between, at.above, count};
    for (int group = 0; group < 3; ++group) {
      const bool is_everything = bounds[group + 1] - bounds[group] == count;
      select(begin + bounds[group], begin + bounds[group + 1], is_everything ? 0 : rounds - 1);
    }
  }

  T* values;
  std::span<const int64_t> places;
  T* between;
  T* above;
};

}  // namespace

template <class T>
void partition(T* values, int64_t count, std::span<const int64_t> places) {
  const Scratch memory(2, (count + kSplitSlack) * int64_t{sizeof(T)});
  const Selector<T> selector = {values, places, memory.block<T>(0), memory.block<T>(1)};
  selector.select(0, count, static_cast<int>(std::bit_width(static_cast<uint64_t>(count))));
}

template void partition(int32_t*, int64_t, std::span<const int64_t>);
template void partition(int64_t*, int64_t, std::span<const int64_t>);
template void partition(uint32_t*, int64_t, std::span<const int64_t>);
template void partition(uint64_t*, int64_t, std::span<const int64_t>);
template void partition(float*, int64_t, std::span<const int64_t>);
template void partition(double*, int64_t, std::span<const int64_t>);
template void partition(hwy::uint128_t*, int64_t, std::span<const int64_t>);

}  // namespace weft::detail::cpu

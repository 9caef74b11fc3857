// Sorting runs vqsort on unsigned keys that have the order of the elements. On floats themselves it
// would take the two zeros for one, and return any mix of them.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "hwy/base.h"
#include "hwy/contrib/sort/vqsort.h"
#include "weft/array/core/element.h"
#include "weft/array/cpu/allocator.h"
#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {
namespace {

// In the units of `threads_for`.
constexpr int64_t kSortCost = 32;

template <class T>
struct Keys {
  using Key = hwy::UnsignedFromSize<sizeof(T)>;
  static constexpr Key kTop = Key{1} << (8 * sizeof(T) - 1);

  static Key encode(T value) {
    const auto bits = std::bit_cast<Key>(value);
    if constexpr (std::floating_point<T>) {
      constexpr Key kNan = std::bit_cast<Key>(std::numeric_limits<T>::quiet_NaN()) | kTop;
      return std::isnan(value) ? kNan : bits & kTop ? ~bits : bits | kTop;
    }
    return std::is_signed_v<T> ? bits ^ kTop : bits;
  }

  static T decode(Key key) {
    if constexpr (std::floating_point<T>) return std::bit_cast<T>(key & kTop ? key ^ kTop : ~key);
    return std::bit_cast<T>(static_cast<Key>(std::is_signed_v<T> ? key ^ kTop : key));
  }

  // Adding zero makes the zeros equal.
  static Key encode_for_position(T value) { return encode(static_cast<T>(value + T{0})); }
};

// Sorts rows [begin, end) in `entries`, where `entry(element, position in its row)` fills them.
template <class T, class Entry, class MakeEntry>
void sort_rows(Evaluator& evaluator, int64_t begin, int64_t end, int64_t length, Entry* entries,
               const MakeEntry& entry) {
  const int64_t count = (end - begin) * length;
  for (int64_t done = 0; done < count; done += kBlock) {
    const int64_t size = std::min(kBlock, count - done);
    evaluator.run(Tile::range(begin * length + done, size));
    const T* values = evaluator.result<T>();
    for (int64_t i = 0; i < size; ++i) entries[done + i] = entry(values[i], done + i);
  }
  for (int64_t row = 0; row < end - begin; ++row) {
    hwy::VQSort(entries + row * length, length, hwy::SortAscending());
  }
}

template <class T>
void sort_values(Evaluator& evaluator, int64_t begin, int64_t end, int64_t length,
                 std::byte* output) {
  using Key = typename Keys<T>::Key;
  Key* keys = reinterpret_cast<Key*>(output) + begin * length;
  sort_rows<T>(evaluator, begin, end, length, keys,
               [](T value, int64_t) { return Keys<T>::encode(value); });
  for (int64_t i = 0; i < (end - begin) * length; ++i)
    keys[i] = std::bit_cast<Key>(Keys<T>::decode(keys[i]));
}

// The position goes in the low bits of the key, which makes the sort stable.
template <class T>
void sort_positions(Evaluator& evaluator, int64_t begin, int64_t end, int64_t length,
                    std::byte* output) {
  const int64_t count = (end - begin) * length;
  uint64_t* positions = reinterpret_cast<uint64_t*>(output) + begin * length;
  if (sizeof(T) <= 4 && count <= UINT32_MAX) {
    sort_rows<T>(evaluator, begin, end, length, positions, [](T value, int64_t i) {
      return uint64_t{Keys<T>::encode_for_position(value)} << 32 | i;
    });
    for (int64_t i = 0; i < count; ++i) positions[i] &= UINT32_MAX;
  } else {
    const BufferRef memory = allocate(count * int64_t{sizeof(hwy::uint128_t)});
    auto* wide = reinterpret_cast<hwy::uint128_t*>(memory->data());
    sort_rows<T>(evaluator, begin, end, length, wide, [](T value, int64_t i) {
      return hwy::uint128_t{.lo = static_cast<uint64_t>(i),
                            .hi = Keys<T>::encode_for_position(value)};
    });
    for (int64_t i = 0; i < count; ++i) positions[i] = wide[i].lo;
  }
  for (int64_t first = length; first < count; first += length) {
    for (int64_t i = first; i < first + length; ++i) positions[i] -= first;
  }
}

}  // namespace

void run(const Sort& sort, const Kernel& kernel, Buffers buffers, Buffer& output) {
  using SortLoop = void (*)(Evaluator&, int64_t begin, int64_t end, int64_t length, std::byte*);
  const SortLoop loop =
      with_element_type(kernel.program[kernel.results[0]].dtype, [&]<class T>() -> SortLoop {
        if constexpr (sizeof(T) == 1 || Half<T>) {
          return nullptr;
        } else {
          return sort.positions ? &sort_positions<T> : &sort_values<T>;
        }
      });
  const Program program(kernel, buffers);
  const int64_t size = element_count(kernel.domain);
  const int64_t length = kernel.domain.back();
  // A few rows at a time, so that they are still in the cache when they are sorted.
  const int64_t rows_at_once = std::max<int64_t>(4 * kBlock / length, 1);
  parallel_for(threads_for(size * kSortCost), size / length, [&](int64_t begin, int64_t end, int) {
    Evaluator evaluator(program, std::min(size, kBlock));
    for (int64_t row = begin; row < end; row += rows_at_once) {
      loop(evaluator, row, std::min(row + rows_at_once, end), length, output.data());
    }
  });
}

}  // namespace weft::detail::cpu

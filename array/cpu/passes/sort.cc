#include <algorithm>
#include <bit>
#include <span>

#include "hwy/base.h"
#include "hwy/contrib/sort/vqsort.h"
#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/passes/keys.h"
#include "weft/array/cpu/passes/partition.h"
#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"
#include "weft/array/types/element.h"

namespace weft::detail::cpu {
namespace {
namespace {

// In the units of `threads_for`.
constexpr int64_t kSortCost = 32;

// Splits the entries at their median, and each part at its own, until every thread has a part.
template <class Entry>
void sort_together(Entry* entries, int64_t length, int threads) {
  const auto for_each_part = [&](int64_t parts, const auto& visit) {
    parallel_for(threads, parts, [&](int64_t begin, int64_t end, int) {
      for (int64_t part = begin; part < end; ++part) {
        const int64_t first = length * part / parts;
        const int64_t middle = length * (2 * part + 1) / (2 * parts);
        visit(entries + first, length * (part + 1) / parts - first, middle - first);
      }
    });
  };
  int64_t parts = 1;
  for (; parts < threads; parts *= 2) {
    for_each_part(parts, [](Entry* part, int64_t size, int64_t middle) {
      hwy::VQSelect(part, size, middle, hwy::SortAscending());
    });
  }
  for_each_part(parts, [](Entry* part, int64_t size, int64_t) {
    hwy::VQSort(part, size, hwy::SortAscending());
  });
}

// Some consecutive rows of a program's result.
struct Rows {
  int64_t size() const { return count * length; }
  int threads() const { return static_cast<int>(evaluators.size()); }

  // Sets each of `entries` to `entry(element, its number among these)`.
  template <class T, class Entry, class MakeEntry>
  void fill(Entry* entries, const MakeEntry& entry) const {
    const Tiling tiling(size(), size(), 1, kBlock);
    parallel_for(threads(), tiling.count(), [&](int64_t begin, int64_t end, int worker) {
      Evaluator& evaluator = evaluators[worker];
      tiling.for_each(begin, end, [&](const Tile tile) {
        evaluator.run(Tile::range(start + tile.start, tile.columns));
        const T* values = evaluator.result<T>();
        Entry* const out = entries + tile.start;
        for (int64_t i = 0; i < tile.columns; ++i) out[i] = entry(values[i], tile.start + i);
      });
    });
  }

  template <class Entry>
  void partition(Entry* entries) const {
    for (int64_t row = 0; row < count; ++row)
      cpu::partition(entries + row * length, length, places);
  }

  // Fills `entries`, and orders each row as far as `places` asks.
  template <class T, class Entry, class MakeEntry>
  void sort(Entry* entries, const MakeEntry& entry) const {
    fill<T>(entries, entry);
    if constexpr (sizeof(Entry) >= 8) {
      if (!places.empty()) return partition(entries);
    }
    if constexpr (kHasThreads) {
      if (threads() > 1) return sort_together(entries, length, threads());
    }
    for (int64_t row = 0; row < count; ++row) {
      hwy::VQSort(entries + row * length, length, hwy::SortAscending());
    }
  }

  template <class Visit>
  void for_each_element(const Visit& visit) const {
    parallel_for(threads(), size(), [&](int64_t begin, int64_t end, int) {
      const Visit local = visit;  // Which no store can alias.
      for (int64_t i = begin; i < end; ++i) local(i);
    });
  }

  std::span<Evaluator> evaluators;  // One for each thread. Only a single row has several.
  int64_t start;                    // The number of the first element.
  int64_t count;
  int64_t length;
  std::span<const int64_t> places;  // As in Sort.
};

template <class T>
void sort_values(const Rows& rows, std::byte* output) {
  if constexpr (sizeof(T) >= 4) {
    if (!rows.places.empty()) {
      T* values = reinterpret_cast<T*>(output) + rows.start;
      rows.fill<T>(values, [](T value, int64_t) { return value; });
      return rows.partition(values);
    }
  }
  using Key = typename Keys<T>::Key;
  Key* keys = reinterpret_cast<Key*>(output) + rows.start;
  rows.sort<T>(keys, [](T value, int64_t) { return Keys<T>::encode(value); });
  rows.for_each_element([=](int64_t i) { keys[i] = std::bit_cast<Key>(Keys<T>::decode(keys[i])); });
}

// The position goes in the low bits of the key, which makes the sort stable.
template <class T>
void sort_positions(const Rows& rows, std::byte* output) {
  const int64_t count = rows.size();
  const int64_t length = rows.length;
  uint64_t* positions = reinterpret_cast<uint64_t*>(output) + rows.start;
  if (sizeof(T) <= 4 && count <= UINT32_MAX) {
    rows.sort<T>(positions, [](T value, int64_t i) {
      return uint64_t{Keys<T>::encode_for_position(value)} << 32 | i;
    });
    rows.for_each_element([=](int64_t i) { positions[i] &= UINT32_MAX; });
  } else {
    const Scratch memory(1, count * int64_t{sizeof(hwy::uint128_t)});
    auto* wide = memory.block<hwy::uint128_t>(0);
    rows.sort<T>(wide, [](T value, int64_t i) {
      return hwy::uint128_t{.lo = static_cast<uint64_t>(i),
                            .hi = Keys<T>::encode_for_position(value)};
    });
    rows.for_each_element([=](int64_t i) { positions[i] = wide[i].lo; });
  }
  for (int64_t first = length; first < count; first += length) {
    for (int64_t i = first; i < first + length; ++i) positions[i] -= first;
  }
}

}  // namespace
using SortLoop = void (*)(const Rows&, std::byte*);

void sort_rows(SortLoop loop, const BoundProgram& program, int64_t size, int64_t length,
               std::span<const int64_t> places, std::byte* output) {
  const int threads = threads_for(size * kSortCost);
  const int64_t capacity = std::min(size, kBlock);
  if (size == length) {
    SmallVector<Evaluator, 2> evaluators;
    while (evaluators.size() < threads) evaluators.emplace_back(program, capacity);
    return loop({evaluators, 0, 1, length, places}, output);
  }
  // A few rows at a time, so that they are still in the cache when they are sorted.
  const int64_t rows_at_once = std::max<int64_t>(4 * kBlock / length, 1);
  parallel_for(threads, size / length, [&](int64_t begin, int64_t end, int) {
    Evaluator evaluator(program, capacity);
    for (int64_t row = begin; row < end; row += rows_at_once) {
      loop({{&evaluator, 1}, row * length, std::min(rows_at_once, end - row), length, places},
           output);
    }
  });
}

}  // namespace

CompiledPass compile(const Sort& sort, const Pass& pass) {
  const SortLoop loop =
      with_element_type(pass.program[pass.results[0]].dtype, [&]<class T>() -> SortLoop {
        if constexpr (sizeof(T) == 1 || Half<T>) {
          return nullptr;
        } else {
          return sort.positions ? &sort_positions<T> : &sort_values<T>;
        }
      });
  return [loop, program = Program(pass), size = element_count(pass.domain),
          length = pass.domain.back(), places = sort.places](const Addresses& at) {
    sort_rows(loop, {program, at}, size, length, places, at.output());
  };
}

}  // namespace weft::detail::cpu

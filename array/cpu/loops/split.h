#pragma once

#include <cstdint>

// The inner loop of a partition.
namespace weft::detail::cpu {

// Values are below `low`, between the pivots or equal to one, or above `high`, as NaN is. Neither
// pivot is NaN.
template <class T>
struct Pivots {
  T low;
  T high;
};

// Where the second and third of those groups start.
struct Split {
  int64_t between;
  int64_t above;
};

// Working memory has room for this many more values than are split.
inline constexpr int64_t kSplitSlack = 16;

// Moves the values below the pivots to the front, and the others to `between` and `above`. Each
// group keeps its order, so the result does not depend on the width of a vector. This takes one
// value.
template <class T>
void split_one(T value, const Pivots<T>& pivots, T*& below, T*& between, T*& above) {
  const bool is_below = value < pivots.low;
  const bool is_above =
      pivots.high < value || !(value == value);  // NOLINT(misc-redundant-expression)
  *below = *between = *above = value;
  below += is_below;
  between += is_below == is_above;
  above += is_above;
}

// The same for `count` numbers of 32 or 64 bits.
template <class T>
Split split(T* values, int64_t count, Pivots<T> pivots, T* between, T* above);

}  // namespace weft::detail::cpu

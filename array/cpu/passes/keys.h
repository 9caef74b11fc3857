#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <limits>
#include <type_traits>

#include "hwy/base.h"

namespace weft::detail::cpu {

// Sorting runs vqsort on unsigned keys that have the order of the elements. On floats themselves it
// would take the two zeros for one, and return any mix of them.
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

}  // namespace weft::detail::cpu

#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "weft/array/cpu/loops/loops.h"
#include "weft/array/types/element.h"

namespace weft::detail::cpu {

// The type that loops see in place of an element of type `T`.
template <class T>
using Lane = std::conditional_t<std::same_as<T, bool>, uint8_t, T>;

// Returns `find.operator()<T>()` for the lane type of `dtype`, or null for a half float.
template <class Result = Loop, class Find>
Result with_lane_type(DType dtype, const Find& find) {
  return with_element_type(dtype, [&]<class T>() -> Result {
    if constexpr (Half<T>) {
      return nullptr;
    } else {
      return find.template operator()<Lane<T>>();
    }
  });
}

// For ops that wrap: those are the same on signed and unsigned integers.
template <class T>
using Wrapping = typename std::conditional_t<std::integral<T>, std::make_unsigned<T>,
                                             std::type_identity<T>>::type;

}  // namespace weft::detail::cpu

#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "weft/array/cpu/loops/lane_type.h"
#include "weft/array/types/scalar_op.h"

// The associative ops on single elements, for kernels that must apply them in a given order.
namespace weft::detail::cpu {

// kCopy takes the second. Integers must be unsigned for kAdd and kMultiply, and wrap.
template <ScalarOp kOp, class T>
T combined(T a, T b) {
  using Wide = std::conditional_t<std::integral<T>, uint64_t, T>;
  if constexpr (kOp == ScalarOp::kCopy) return b;
  if constexpr (kOp == ScalarOp::kAdd) return static_cast<T>(static_cast<Wide>(a) + b);
  if constexpr (kOp == ScalarOp::kMultiply) return static_cast<T>(static_cast<Wide>(a) * b);
  return (kOp == ScalarOp::kMaximum ? a > b : a < b) || std::isnan(a) ? a : b;
}

// Returns `find.operator()<op, T>()` for the `T` in which to combine elements of `dtype`, which is
// not a half float. `op` is kAdd, kMultiply, kMinimum or kMaximum.
template <class Result, class Find>
Result with_combination(ScalarOp op, DType dtype, const Find& find) {
  return with_lane_type<Result>(dtype, [&]<class T>() -> Result {
    switch (op) {
      case ScalarOp::kAdd:
        return find.template operator()<ScalarOp::kAdd, Wrapping<T>>();
      case ScalarOp::kMultiply:
        return find.template operator()<ScalarOp::kMultiply, Wrapping<T>>();
      case ScalarOp::kMinimum:
        return find.template operator()<ScalarOp::kMinimum, T>();
      default:
        return find.template operator()<ScalarOp::kMaximum, T>();
    }
  });
}

}  // namespace weft::detail::cpu

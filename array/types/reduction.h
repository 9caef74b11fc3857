#pragma once

#include <cstdint>

#include "weft/array/types/scalar_op.h"

namespace weft::detail {

enum class Reduction : uint8_t {
  kSum,
  kProd,
  kMin,
  kMax,
  kFmin,  // These two pass over NaN, and are for `reduce` alone.
  kFmax,
  kArgMin,
  kArgMax,
};

constexpr bool finds_position(Reduction reduction) {
  return reduction == Reduction::kArgMin || reduction == Reduction::kArgMax;
}

// The op that combines two values.
constexpr ScalarOp scalar_op_of(Reduction reduction) {
  switch (reduction) {
    case Reduction::kSum:
      return ScalarOp::kAdd;
    case Reduction::kProd:
      return ScalarOp::kMultiply;
    case Reduction::kFmin:
      return ScalarOp::kFmin;
    case Reduction::kFmax:
      return ScalarOp::kFmax;
    case Reduction::kMin:
    case Reduction::kArgMin:
      return ScalarOp::kMinimum;
    case Reduction::kMax:
    case Reduction::kArgMax:
      return ScalarOp::kMaximum;
  }
  __builtin_unreachable();
}

}  // namespace weft::detail

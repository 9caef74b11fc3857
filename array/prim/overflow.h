#pragma once

#include "weft/array/array_like.h"
#include "weft/array/base/settings.h"
#include "weft/array/ir/primitive.h"

// Under Precision::single, int32 stands in for NumPy's int64. So arithmetic that overflows it is a
// ValueError, which may come late. Casts, shifts and the other dtypes wrap.
namespace weft::detail::prim {

inline bool checks_overflow(DType dtype) {
  return dtype == int32 && current_precision() == Precision::single;
}

// For a function that computes with room to spare, and checks once: `x` as int64 if its dtype
// checks overflow, and the cast back, which does.
Array widen_checked(const Array& x);
Array narrow_checked(const Array& x, DType dtype);

// `x` in the dtype that sums and products of it accumulate in.
Array widen_terms(const Array& x);

// `op` of int32 operands.
Array checked_map(ScalarOp op, const Array& x);
Array checked_map(ScalarOp op, const Array& a, const Array& b);

}  // namespace weft::detail::prim

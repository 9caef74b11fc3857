#pragma once

#include <optional>

#include "weft/array/array_like.h"
#include "weft/array/ir/primitive.h"
#include "weft/array/types/promotion.h"

// Elementwise primitives. On large arrays they stay pending, and cost no memory once fused.
namespace weft::detail::prim {

// A 0-d array. A value that `dtype` cannot hold is a ValueError.
Array constant(const Scalar& value, DType dtype, Device device);

// 0, 1, ..., count - 1, as int64.
Array iota(int64_t count, Device device);

// NumPy's ufunc for an op whose rule is not kExplicit: it broadcasts and promotes, and numbers are
// weak. `dtype` is the ufunc's argument of that name. Without it, an op that would magnify the
// rounding of an operand, such as a difference, rounds its result instead.
Array map(ScalarOp op, const ArrayLike& x, std::optional<DType> dtype = none);
Array map(ScalarOp op, const ArrayLike& a, const ArrayLike& b, std::optional<DType> dtype = none);

// `map` for add, subtract, multiply and divide, which may spoil operands that nothing else holds.
Array arithmetic(ScalarOp op, ArrayLike& a, ArrayLike& b);

// What NumPy's `target op= other` leaves in `target`, whose shape and dtype cannot change.
Array map_onto(ScalarOp op, const Array& target, const ArrayLike& other);

// NumPy's `where(condition, x, y)`.
Array select(const ArrayLike& condition, const ArrayLike& x, const ArrayLike& y);

// A new array in C order.
Array copy(const Array& x);

// `x`, or a copy if its memory is volatile. For a function that is no view, but has nothing to do.
Array detach(const Array& x);

// `result`, which was made from `source`, no longer reading any memory that `source` has borrowed.
Array end_loan(const ArrayLike& source, const Array& result);

// `x` itself if it is in C order, or will be once computed, and else a copy.
Array in_c_order(const Array& x);

// `x` on `device`: itself if it is there, and else a copy in C order.
Array transfer(const Array& x, Device device);

// What to compute in before rounding once: float64, where the device has it.
DType widest_float(Device device);

// These return `x` itself if it has the dtype already. `bitcast` is `Array::view`.
Array cast(const Array& x, DType dtype);
Array bitcast(const Array& x, DType dtype);

// Half floats as float32, which is what the primitives that combine elements work in.
inline Array widen_half(const Array& x) { return is_half(x.dtype()) ? cast(x, float32) : x; }

// Integer `x` as int64. Computing it throws if a value is out of range: at the call for a small
// array, and at the first read of anything that depends on it for a large one.
Array check_range(const Array& x, RangeCheck check);

// `check_range` for indices along an axis, which count from the end if negative.
Array check_index(const Array& index, int axis, int64_t extent);

// 64 random bits for each uint64 key and counter, which broadcast.
Array threefry(const Array& key, const Array& counter);

}  // namespace weft::detail::prim

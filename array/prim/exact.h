#pragma once

#include <array>

#include "weft/array/array_like.h"

// Integers beside floats. Float32 holds those up to 2^24, which leaves out dates, timestamps and
// many ids. These functions use float64, or integers on a device without it.
namespace weft::detail::prim {

// That of the first array in either, or else the context's.
Device device_of(const ArrayLike& a, const ArrayLike& b);

// `cast`, but an integer past 2^24 on its way to float32 is a ValueError, which may come late.
Array cast_exactly(const Array& x, DType dtype);

// The same for a number or a list as well, which goes straight to any other dtype.
Array convert_exactly(const ArrayLike& x, DType dtype);

// `a + b` and `a - b` in the widest float of the device, without rounding an integer first.
Array wide_sum(const ArrayLike& a, const ArrayLike& b);
Array wide_difference(const ArrayLike& a, const ArrayLike& b);

// Arrays that compare with each other as `a` and `b` do in NumPy, with NaN last. They share a
// dtype, unless neither operand is a float. Two elements of one of them may tie where the operand's
// did not.
std::array<Array, 2> comparable(const ArrayLike& a, const ArrayLike& b);

// `x.array()`, except that numbers and lists of them stay on the CPU, with float64 for floats.
Array with_all_digits(const ArrayLike& x);

}  // namespace weft::detail::prim

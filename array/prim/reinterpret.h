#pragma once

#include "weft/array/handle.h"
#include "weft/array/types/description.h"

// The bytes of an array as elements of another dtype. These compute their operand, so no gradient
// passes through them, and inside `jit` or `vmap` they are a TraceError.
namespace weft::detail::prim {

// All the bytes of `x` in C order, which `shape` must match. A bool must be 0 or 1.
Array reinterpret(const Array& x, DType dtype, const Shape& shape);

// What lies `offset` bytes into each element: one `dtype`, or an array of them, of shape `inner`,
// on new last axes. It shares the memory of `x` if strides can express that.
Array part_of_each(const Array& x, int64_t offset, DType dtype, const Shape& inner = {});

// `field` of each record.
Array field_of(const Array& records, const Field& field);

// Each element cut short, or continued with zero bytes, to the size of `dtype`.
Array resize_elements(const Array& x, DType dtype);

}  // namespace weft::detail::prim

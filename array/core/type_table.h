#pragma once

#include "weft/array/core/description.h"
#include "weft/array/core/dtype.h"

// A DType is a number in one table of descriptions, so that it stays small and trivial to copy.
// Nothing can tell when the last copy is gone, so entries stay, and the table's size is limited.
namespace weft::detail {

// The same DType for equal descriptions, or a MemoryError if it is new and the table is full.
DType intern(const Description& type);

// NumPy has no bfloat16, which is described as float16 is.
const Description& describe(DType dtype);

}  // namespace weft::detail

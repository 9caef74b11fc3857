#pragma once

#include <variant>
#include <vector>

#include "weft/array/array.h"

// The dtypes that operations give, under the current precision.
namespace weft {

// An entry in the list that `result_type` takes.
using ArrayOrDType = std::variant<DType, ArrayLike>;

// The narrowest dtype to which both can be cast safely.
DType promote_types(DType type1, DType type2);

// The dtype of an operation on one or more arrays, dtypes and numbers. Numbers are weak:
// `result_type({int8, 1})` is int8.
DType result_type(const std::vector<ArrayOrDType>& arrays_and_dtypes);

}  // namespace weft

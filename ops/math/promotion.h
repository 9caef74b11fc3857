#pragma once

#include <string_view>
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

// Whether one dtype may be cast to another under a rule: "no" or "equiv" for the same dtype, "safe"
// for one that holds its values, "same_kind" for a narrower one too, or "unsafe". This does not
// depend on the precision.
bool can_cast(DType from_, DType to, std::string_view casting = "safe");

}  // namespace weft

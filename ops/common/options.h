#pragma once

#include <optional>

#include "weft/array/array.h"

// The options structs that functions of more than one package take.
namespace weft {

struct DTypeOptions {
  KeywordsOnly _ = KeywordsOnly();
  std::optional<DType> dtype = none;
};

// For an elementwise function, `dtype` is the type that it computes in and returns.
using UfuncOptions = DTypeOptions;

struct KeepDimsOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool keepdims = false;  // Leaves each reduced axis in the result, with extent one.
};

}  // namespace weft

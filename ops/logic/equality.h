#pragma once

#include "weft/array/array.h"

// Equality within a tolerance, and of whole arrays. Those that return a `bool` read their operands.
namespace weft {

struct CloseOptions {
  KeywordsOnly _ = KeywordsOnly();
  ArrayLike rtol = 1e-5;
  ArrayLike atol = 1e-8;
  bool equal_nan = false;  // Whether NaN is close to NaN.
};

struct ArrayEqualOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool equal_nan = false;  // Whether NaN equals NaN.
};

// Where `|a - b| <= atol + rtol * |b|`. An infinity is close only to itself.
Array isclose(const ArrayLike& a, const ArrayLike& b, const CloseOptions& options = {});

// Whether `isclose` is true throughout.
bool allclose(const ArrayLike& a, const ArrayLike& b, const CloseOptions& options = {});

// Whether the two have the same shape and equal elements.
bool array_equal(const ArrayLike& a1, const ArrayLike& a2, const ArrayEqualOptions& options = {});

// Whether the two broadcast together, and then have equal elements.
bool array_equiv(const ArrayLike& a1, const ArrayLike& a2);

}  // namespace weft

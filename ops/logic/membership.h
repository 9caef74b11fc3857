#pragma once

#include "weft/array/array.h"

namespace weft {

struct IsinOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool assume_unique = false;  // A promise that weft has no use for: duplicates cost nothing.
  bool invert = false;         // Asks whether each element is absent instead.
};

// Whether each element equals one of `test_elements`. NaN equals none.
Array isin(const ArrayLike& element, const ArrayLike& test_elements,
           const IsinOptions& options = {});

// `isin`, flattened.
Array in1d(const ArrayLike& ar1, const ArrayLike& ar2, const IsinOptions& options = {});

}  // namespace weft

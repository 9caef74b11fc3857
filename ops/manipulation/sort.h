#pragma once

#include <optional>
#include <string_view>

#include "weft/array/array.h"

// Sorting along an axis or, with `none` for it, in flattened order. NaN comes last, and strings are
// in the order of their code points or bytes.
namespace weft {

// As in NumPy, these cannot be combined with a `kind`.
struct SortOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool stable = false;  // Keeps 0.0 and -0.0, like all equal elements, in their original order.
  bool descending = false;
};

// The elements of `a` in order. Of NumPy's four kinds, "stable" and "mergesort" mean `stable`;
// "quicksort" and "heapsort" change nothing.
template <class = void>
Array sort(const ArrayLike& a, std::optional<Int> axis = -1,
           std::optional<std::string_view> kind = none, const SortOptions& options = {});

// The int64 positions that sort `a`. Equal elements always keep their original order.
template <class = void>
Array argsort(const ArrayLike& a, std::optional<Int> axis = -1,
              std::optional<std::string_view> kind = none, const SortOptions& options = {});

// The int64 positions that sort by the last of `keys`, then by the one before, and so on. The keys
// have one shape, and equal elements keep their original order.
Array lexsort(const Arrays& keys, Int axis = -1);

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/manipulation/generated/sort.inc"  // IWYU pragma: export

#pragma once

#include "weft/array/array.h"
#include "weft/ops/common/histogram.h"

namespace weft {

struct BinEdgesOptions {
  KeywordsOnly _ = KeywordsOnly();
  BinRange range = none;
  OptionalArray weights = none;  // Checked as `histogram` would, but they move no edge.
};

// The edges of the bins that `histogram` would use for `a`.
template <class = void>
Array histogram_bin_edges(const ArrayLike& a, const Bins& bins = 10,
                          const BinEdgesOptions& options = {});

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/generation/generated/bin_edges.inc"  // IWYU pragma: export

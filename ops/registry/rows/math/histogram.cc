#include "weft/ops/math/histogram.h"

#include "weft/ops/registry/row.h"
#include "weft/ops/registry/rows/common/bins.h"
#include "weft/ops/registry/rows/common/per_axis.h"

namespace weft::detail::registry {

template <>
struct Reader<BinRanges> {
  static constexpr Kinds kKinds = kList | kNone;
  static BinRanges read(const Value& value) {
    if (value.is_none()) return none;
    return Reader<std::vector<BinRange>>::read(value);
  }
};

namespace {

const Rows kRows = {
    WEFT_ROW(bincount, "x, *, weights=None, minlength=0", ArrayLike, BincountOptions)
        .shape_depends_on_data()
        .differentiable_only_in({"weights"}),
    WEFT_ROW(histogram, "a, bins=10, *, range=None, density=None, weights=None -> hist, bin_edges",
             ArrayLike, Bins, HistogramOptions)
        .shape_depends_on_data()
        .differentiable_only_in({"weights"}),
    WEFT_ROW(histogram2d,
             "x, y, bins=10, *, range=None, density=None, weights=None -> hist, xedges, yedges",
             ArrayLike, ArrayLike, PerAxis, HistogramddOptions)
        .differentiable_only_in({"weights"}),
    WEFT_ROW(histogramdd,
             "sample, bins=10, *, range=None, density=None, weights=None -> hist, edges", PerAxis,
             PerAxis, HistogramddOptions)
        .differentiable_only_in({"weights"}),
};

}  // namespace
}  // namespace weft::detail::registry

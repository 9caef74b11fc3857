#include "weft/ops/generation/bin_edges.h"

#include "weft/ops/registry/row.h"
#include "weft/ops/registry/rows/common/bins.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(histogram_bin_edges, "a, bins=10, *, range=None, weights=None", ArrayLike, Bins,
             BinEdgesOptions)
        .shape_depends_on_data()
        .not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry

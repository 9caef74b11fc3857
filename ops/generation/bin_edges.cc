#include "weft/ops/generation/bin_edges.h"

#include "weft/array/prim.h"
#include "weft/ops/generation/generated/scopes.h"

namespace weft {

template <>
Array histogram_bin_edges(const ArrayLike& a, const Bins& bins, const BinEdgesOptions& options) {
  const auto scope = scope_of::histogram_bin_edges(a, bins, options);
  const detail::Sample sample = detail::sample_of(a, bins, options.weights);
  const Array edges = sample.round(
      detail::bin_edges(sample.values, bins, options.range, options.weights).rounded());
  const bool are_given = !bins.rule() && !detail::prim::shape_of(bins).empty();
  return are_given ? edges : detail::distinct(edges);
}

}  // namespace weft

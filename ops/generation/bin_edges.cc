#include "weft/ops/generation/bin_edges.h"

#include "weft/array/prim.h"

namespace weft {

using detail::Attribute;

template <class>
Array histogram_bin_edges(const ArrayLike& a, const Bins& bins, const BinEdgesOptions& options) {
  const detail::CallScope scope("histogram_bin_edges", a, Attribute("bins", bins.rule()),
                                Attribute("bins", bins.rule() ? nullptr : &bins), options.weights);
  const detail::Sample sample = detail::sample_of(a, bins, options.weights);
  const Array edges = sample.round(
      detail::bin_edges(sample.values, bins, options.range, options.weights).rounded());
  const bool are_given = !bins.rule() && !detail::prim::shape_of(bins).empty();
  return are_given ? edges : detail::distinct(edges);
}

template Array histogram_bin_edges<>(const ArrayLike&, const Bins&, const BinEdgesOptions&);

Array histogram_bin_edges(const ArrayLike& a, const BinEdgesOptions& options) {
  return histogram_bin_edges<>(a, 10, options);
}

}  // namespace weft

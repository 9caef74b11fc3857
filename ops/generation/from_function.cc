#include "weft/ops/generation/from_function.h"

#include "weft/array/prim.h"
#include "weft/ops/generation/grid.h"

namespace weft {

using detail::OpScope;
namespace prim = detail::prim;

void detail::check_index_count(size_t axes, size_t parameters) {
  if (axes == parameters) return;
  const OpScope scope("fromfunction");
  throw DTypeError(
      message("the function takes {} arrays, and the shape has {} axes", parameters, axes));
}

// The callbacks run outside any scope, so that their own errors and calls keep their names.

Array fromfunction(const IndexFunction& function, const Ints& shape, const DTypeOptions& options) {
  const auto dense_indices = [&] {
    const OpScope scope("fromfunction");
    std::vector<Array> grid =
        sparse_indices(shape, options.dtype.value_or(detail::default_float()));
    for (Array& index : grid) index = prim::broadcast(index, shape.values());
    return grid;
  };
  return function(dense_indices()).array();
}

std::vector<Array> mask_indices(Int n,
                                const std::function<ArrayLike(const Array&, int64_t)>& mask_func,
                                Int k) {
  const ArrayLike kept = mask_func(ones({n, n}, detail::default_int()), k);
  const OpScope scope("mask_indices");
  return prim::nonzero(kept.array(bool_));
}

}  // namespace weft

#include "weft/ops/linalg/norm.h"

#include "weft/array/prim.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/linalg/generated/scopes.h"

namespace weft::linalg {

namespace prim = detail::prim;

namespace {

Array singular_values(const Array& x, int rows, int cols) {
  const int last = x.ndim() - 1;
  const int moved_rows = rows > cols ? rows - 1 : rows;
  const Array s = svdvals(prim::move_axis(prim::move_axis(x, cols, last), moved_rows, last - 1));
  return prim::insert_axis(prim::move_axis(s, last - 1, moved_rows), cols);
}

}  // namespace

template <>
Array norm(const ArrayLike& x, const NormOrder& ord, const Axes& axis,
           const KeepDimsOptions& options) {
  const auto scope = scope_of::norm(x, ord, axis, options);
  return detail::norm_over(x, ord, axis, options.keepdims, singular_values);
}

}  // namespace weft::linalg

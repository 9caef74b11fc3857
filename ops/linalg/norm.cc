#include "weft/ops/linalg/norm.h"

#include "weft/array/prim.h"
#include "weft/ops/linalg/decompose.h"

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

template <class>
Array norm(const ArrayLike& x, const NormOrder& ord, const Axes& axis,
           const KeepDimsOptions& options) {
  return detail::norm_over(x, ord, axis, options.keepdims, singular_values);
}
template Array norm<>(const ArrayLike&, const NormOrder&, const Axes&, const KeepDimsOptions&);

Array norm(const ArrayLike& x, const NormOrder& ord, const KeepDimsOptions& options) {
  return norm(x, ord, none, options);
}

Array norm(const ArrayLike& x, const KeepDimsOptions& options) {
  return norm(x, none, none, options);
}

}  // namespace weft::linalg

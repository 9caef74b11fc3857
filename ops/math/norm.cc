#include "weft/ops/math/norm.h"

namespace weft {
namespace {

Array refuse_singular_values(const Array& /*x*/, int /*rows*/, int /*cols*/) {
  throw ValueError("matrix orders 2, -2 and \"nuc\" need singular values: use linalg::norm");
}

}  // namespace

template <class>
Array norm(const ArrayLike& x, const NormOrder& ord, const Axes& axis,
           const KeepDimsOptions& options) {
  return detail::norm_over(x, ord, axis, options.keepdims, refuse_singular_values);
}
template Array norm<>(const ArrayLike&, const NormOrder&, const Axes&, const KeepDimsOptions&);

Array norm(const ArrayLike& x, const NormOrder& ord, const KeepDimsOptions& options) {
  return norm(x, ord, none, options);
}

Array norm(const ArrayLike& x, const KeepDimsOptions& options) {
  return norm(x, none, none, options);
}

}  // namespace weft

#include "weft/ops/math/norm.h"

#include "weft/ops/math/generated/scopes.h"

namespace weft {
namespace {

Array refuse_singular_values(const Array& /*x*/, int /*rows*/, int /*cols*/) {
  throw ValueError("matrix orders 2, -2 and \"nuc\" need singular values: use linalg::norm");
}

}  // namespace

template <>
Array norm(const ArrayLike& x, const NormOrder& ord, const Axes& axis,
           const KeepDimsOptions& options) {
  const auto scope = scope_of::norm(x, ord, axis, options);
  return detail::norm_over(x, ord, axis, options.keepdims, refuse_singular_values);
}

}  // namespace weft

#include "weft/ops/logic/truth.h"

#include "weft/array/prim.h"
#include "weft/ops/common/fold.h"
#include "weft/ops/logic/generated/scopes.h"

namespace weft {

using detail::Reduction;

namespace {

Array fold(Reduction reduction, const ArrayLike& a, const Axes& axis, bool keepdims) {
  const Array truth = a.array(bool_);
  return detail::prim::reduce(reduction, truth, detail::fold_axes(axis, truth.ndim()), keepdims);
}

}  // namespace

template <>
Array all(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::all(a, axis, options);
  return fold(Reduction::kProd, a, axis, options.keepdims);
}

template <>
Array any(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::any(a, axis, options);
  return fold(Reduction::kSum, a, axis, options.keepdims);
}

template <>
Array sometrue(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const auto scope = scope_of::sometrue(a, axis, options);
  return any(a, axis, options);
}

}  // namespace weft

#include "weft/ops/logic/truth.h"

#include "weft/array/prim.h"
#include "weft/ops/common/fold.h"

namespace weft {

using detail::Attribute;
using detail::CallScope;
using detail::Reduction;

namespace {

Array fold(Reduction reduction, const ArrayLike& a, const Axes& axis, bool keepdims) {
  const Array truth = a.array(bool_);
  return detail::prim::reduce(reduction, truth, detail::fold_axes(axis, truth.ndim()), keepdims);
}

}  // namespace

template <class>
Array all(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const CallScope scope("all", a, Attribute("axis", axis), Attribute("keepdims", options.keepdims));
  return fold(Reduction::kProd, a, axis, options.keepdims);
}

template Array all<>(const ArrayLike&, const Axes&, const KeepDimsOptions&);

Array all(const ArrayLike& a, const KeepDimsOptions& options) { return all(a, none, options); }

template <class>
Array any(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const CallScope scope("any", a, Attribute("axis", axis), Attribute("keepdims", options.keepdims));
  return fold(Reduction::kSum, a, axis, options.keepdims);
}

template Array any<>(const ArrayLike&, const Axes&, const KeepDimsOptions&);

Array any(const ArrayLike& a, const KeepDimsOptions& options) { return any(a, none, options); }

template <class>
Array sometrue(const ArrayLike& a, const Axes& axis, const KeepDimsOptions& options) {
  const CallScope scope("sometrue", a, Attribute("axis", axis),
                        Attribute("keepdims", options.keepdims));
  return any(a, axis, options);
}

template Array sometrue<>(const ArrayLike&, const Axes&, const KeepDimsOptions&);

Array sometrue(const ArrayLike& a, const KeepDimsOptions& options) {
  return sometrue(a, none, options);
}

}  // namespace weft

#include "weft/ops/generation/convert.h"

#include "weft/array/prim.h"

namespace weft {

using detail::Attribute;
using detail::CallScope;

Array asarray(const ArrayLike& a, std::optional<DType> dtype) {
  const CallScope scope("asarray", a, Attribute("dtype", dtype));
  return a.array(dtype);
}

Array asfarray(const ArrayLike& a, std::optional<DType> dtype) {
  const CallScope scope("asfarray", a, Attribute("dtype", dtype));
  if (dtype && detail::is_float(*dtype)) return a.array(dtype);
  return a.array(detail::prim::promotion_of(a).at_least_default_float().result());
}

Array copy(const ArrayLike& a) {
  const CallScope scope("copy", a);
  return detail::prim::end_loan(a, detail::prim::copy(a.array()));
}

}  // namespace weft

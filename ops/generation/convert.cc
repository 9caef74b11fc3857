#include "weft/ops/generation/convert.h"

#include "weft/array/prim.h"
#include "weft/ops/generation/generated/scopes.h"

namespace weft {

Array asarray(const ArrayLike& a, std::optional<DType> dtype) {
  const auto scope = scope_of::asarray(a, dtype);
  return a.array(dtype);
}

Array asfarray(const ArrayLike& a, std::optional<DType> dtype) {
  const auto scope = scope_of::asfarray(a, dtype);
  if (dtype && detail::is_float(*dtype)) return a.array(dtype);
  return a.array(detail::prim::promotion_of(a).at_least_default_float().result());
}

Array copy(const ArrayLike& a) {
  const auto scope = scope_of::copy(a);
  return detail::prim::end_loan(a, detail::prim::copy(a.array()));
}

}  // namespace weft

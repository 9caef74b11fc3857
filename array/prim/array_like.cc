// Turns an ArrayLike into an Array, which takes the rules of promotion and some primitives.

#include "weft/array/array_like.h"

#include "weft/array/context.h"
#include "weft/array/ir/node.h"
#include "weft/array/prim/common_type.h"
#include "weft/array/prim/literal.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/traced_number.h"

namespace weft {

namespace prim = detail::prim;

Array ArrayLike::array() const {
  if (is_container_) return detail::on_current_device(array_);
  if (kind_ == Kind::kArray && !detail::node_of(array_)->weak) return array_;
  if (kind_ != Kind::kList) return array(prim::promotion_of(*this).result());
  const prim::Literal literal(*this);
  detail::Promotion promotion;
  literal.join(promotion);
  return literal.build(promotion.result());
}

Array ArrayLike::array(DType dtype) const {
  if (is_container_) return detail::on_current_device(prim::cast(array_, dtype));
  if (kind_ == Kind::kScalar) return prim::constant(scalar_, dtype, detail::current_device());
  if (kind_ == Kind::kList) return prim::Literal(*this).build(dtype);
  if (detail::real_dtype(dtype) == float64) {
    if (detail::NodeRef wide = prim::unrounded_of(*detail::node_of(array_)))
      return prim::cast(Array(std::move(wide)), dtype);
  }
  return prim::cast(array_, dtype);
}

std::vector<Array> Arrays::arrays() const {
  std::vector<Array> arrays;
  arrays.reserve(items_.size());
  for (const ArrayLike& item : items_) arrays.push_back(item.array());
  return arrays;
}

}  // namespace weft

#include "weft/array/prim/traced_number.h"

#include "weft/array/ir/node.h"

namespace weft::detail::prim {

bool is_traced_number(const ArrayLike& x) {
  return x.if_array() != nullptr && node_of(*x.if_array())->weak;
}

bool has_more_digits(const ArrayLike& x) {
  if (x.if_array() == nullptr) return false;
  const Node& node = *node_of(*x.if_array());
  return node.unrounded || (node.weak && node.dtype == float64);
}

void set_unrounded(const Array& result, const Array& unrounded) {
  node_of(result)->unrounded = NodeRef::share(node_of(unrounded));
}

}  // namespace weft::detail::prim

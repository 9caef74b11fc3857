#include "weft/array/handle.h"

#include "weft/array/core/evaluate.h"
#include "weft/array/core/node.h"
#include "weft/array/core/op_scope.h"
#include "weft/array/cpu/backend.h"

namespace weft {

detail::Node* detail::node_of(const Array& array) {
  if (array.node_) [[likely]] {
    return array.node_.get();
  }
  static const auto* const empty = new NodeRef(make_uninitialized(float32, {0}, cpu::backend()));
  return empty->get();
}

detail::NodeRef& detail::handle_of(Array& array) {
  if (!array.node_) array.node_ = NodeRef::share(node_of(array));
  return array.node_;
}

const Shape& Array::shape() const { return detail::node_of(*this)->shape(); }

int64_t Array::shape(Int axis) const {
  const detail::OpScope scope("shape");
  return shape()[detail::normalize_axis(axis, ndim())];
}

int64_t Array::size() const { return detail::node_of(*this)->size; }

DType Array::dtype() const { return detail::node_of(*this)->dtype; }

Device Array::device() const { return Device(detail::node_of(*this)->backend); }

void eval(std::span<const Array> arrays) {
  const detail::OpScope scope("eval");
  detail::SmallVector<detail::Node*, 8> nodes;
  for (const Array& array : arrays) nodes.push_back(detail::node_of(array));
  detail::evaluate(nodes);
}

}  // namespace weft

#include "weft/array/handle.h"

#include "weft/array/core/evaluate.h"
#include "weft/array/core/node.h"
#include "weft/array/core/op_scope.h"
#include "weft/array/cpu/backend.h"

namespace weft {

namespace {

[[gnu::noinline]] detail::Node* empty_node() {
  static const auto* const empty =
      new detail::NodeRef(detail::make_uninitialized(float32, {0}, detail::cpu::backend()));
  return empty->get();
}

}  // namespace

detail::Node* detail::node_of(const Array& array) {
  return array.node_ ? array.node_.get() : empty_node();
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
  detail::SmallVector<detail::Node*, 8> pending;
  for (const Array& array : arrays) {
    if (detail::Node* node = detail::node_of(array); !node->computed()) pending.push_back(node);
  }
  const detail::OpScope scope("eval");
  if (!pending.empty()) detail::evaluate(pending);
  for (const Array& array : arrays) {
    const detail::Node& node = *detail::node_of(array);
    if (node.buffer()->data() == nullptr) node.backend.wait(*node.buffer());
  }
}

}  // namespace weft

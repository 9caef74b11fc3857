#include "weft/array/host.h"

#include "weft/array/base/float_mode.h"
#include "weft/array/base/op_scope.h"
#include "weft/array/cpu/backend.h"
#include "weft/array/ir/node.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/evaluate.h"
#include "weft/array/types/element.h"
#include "weft/array/types/message.h"
#include "weft/array/types/scalar.h"

namespace weft {

using detail::message;
using detail::Node;
using detail::node_of;
using detail::OpScope;

namespace {

// The place in the buffer of the element that `item` was asked for.
int64_t place_of_item(const Node& node, std::initializer_list<Int> indices) {
  const auto count = static_cast<int>(indices.size());
  if (count == 0) {
    if (node.size != 1) {
      throw ValueError(message("needs an array of one element, got shape {}", node.shape()));
    }
    return node.layout.offset;
  }
  if (count == 1)
    return node.layout.locate(detail::normalize_index(*indices.begin(), 0, node.size));
  if (count != node.shape().size()) {
    throw ValueError(message("got {} indices for an array of shape {}", count, node.shape()));
  }
  int64_t place = node.layout.offset;
  for (int axis = 0; const Int index : indices) {
    place += detail::normalize_index(index, axis, node.shape()[axis]) * node.layout.strides[axis];
    ++axis;
  }
  return place;
}

}  // namespace

detail::Unwritten detail::allocate_host(const Shape& shape, DType dtype) {
  NodeRef node = make_uninitialized(dtype, shape, cpu::backend());
  const std::span bytes(node->data(), static_cast<size_t>(node->bytes()));
  return {Array(std::move(node)), bytes};
}

std::span<const std::byte> detail::bytes_of(const Array& contiguous) {
  const Node& node = *node_of(contiguous);
  return {node.data(), static_cast<size_t>(node.bytes())};
}

const char* detail::pending_function(const Array& array) {
  const Node& node = *node_of(array);
  const std::lock_guard lock(graph_mutex());
  return node.computed() || !node.recipe ? nullptr : node.recipe->origin().function;
}

bool detail::is_tracked(const Array& array) { return node_of(array)->tracked(); }

void Array::read_item(std::initializer_list<Int> indices, DType dtype, void* value) const {
  const OpScope scope("item");
  Node* node = node_of(*this);
  const int64_t place = place_of_item(*node, indices);
  detail::evaluate(node);
  const detail::StandardFloatMode mode;
  if (detail::is_complex(node->dtype) || detail::is_complex(dtype)) {
    alignas(double) std::byte element[complex128.itemsize()];
    const int64_t bytes = node->dtype.itemsize();
    if (detail::is_opaque(detail::real_dtype(node->dtype))) detail::refuse_opaque(node->dtype);
    node->backend.read(*node->buffer(), place * bytes, std::span(element, element + bytes));
    return detail::Scalar::load(node->dtype, element).store(dtype, value);
  }
  detail::with_element_type(node->dtype, [&]<class From>() {
    From element;
    node->backend.read(*node->buffer(), place * int64_t{sizeof element},
                       std::as_writable_bytes(std::span(&element, 1)));
    detail::with_element_type(
        dtype, [&]<class To>() { *static_cast<To*>(value) = detail::convert<To>(element); });
  });
}

}  // namespace weft

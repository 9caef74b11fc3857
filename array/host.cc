#include "weft/array/host.h"

#include <cstring>

#include "weft/array/base/float_mode.h"
#include "weft/array/base/op_scope.h"
#include "weft/array/context.h"
#include "weft/array/cpu/backend.h"
#include "weft/array/ir/node.h"
#include "weft/array/ir/node_table.h"
#include "weft/array/prim/map.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/evaluate.h"
#include "weft/array/types/element.h"
#include "weft/array/types/message.h"

namespace weft {

using detail::message;
using detail::Node;
using detail::node_of;
using detail::OpScope;

namespace {

void check_element_type(DType actual, DType requested) {
  if (actual != requested) {
    throw DTypeError(message("the array is {}, not {}; convert it with astype", actual, requested));
  }
}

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

// Backs `Array::span` where the layout or the device cannot. It lives as long as its node, so that
// a plain std::span stays valid while the array does.
struct HostCopy {
  detail::BufferRef buffer;
};

// The elements of a computed array in C order on the host. A later call gives the same buffer,
// unless volatile memory has changed.
detail::BufferRef contiguous_copy(const Array& array) {
  using Copies = detail::NodeTable<HostCopy>;
  const Node& node = *node_of(array);
  const std::shared_ptr<HostCopy> old = Copies::find(node);
  if (old && !node.is_volatile()) return old->buffer;
  const detail::BufferRef fresh = node_of(detail::on_host(array))->buffer();
  if (old && std::memcmp(old->buffer->data(), fresh->data(), node.bytes()) == 0) return old->buffer;
  return Copies::compare_and_set(node, old, std::make_shared<HostCopy>(HostCopy{fresh}))->buffer;
}

}  // namespace

Array detail::contiguous(const Array& array) {
  Array result = prim::in_c_order(array);
  evaluate(node_of(result));
  return result;
}

Array detail::on_current_device(const Array& array) {
  return prim::transfer(array, current_device());
}

Array detail::on_host(const Array& array) {
  return contiguous(prim::transfer(array, Device::cpu()));
}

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
  detail::with_element_type(node->dtype, [&]<class From>() {
    From element;
    node->backend.read(*node->buffer(), place * int64_t{sizeof element},
                       std::as_writable_bytes(std::span(&element, 1)));
    detail::with_element_type(
        dtype, [&]<class To>() { *static_cast<To*>(value) = detail::convert<To>(element); });
  });
}

std::pair<const void*, detail::NodeRef> Array::readable_data(DType dtype) const {
  const OpScope scope("span");
  Node* node = node_of(*this);
  check_element_type(node->dtype, dtype);
  detail::evaluate(node);
  const bool is_readable = node->layout.contiguous() && device() == Device::cpu();
  detail::NodeRef owner = is_readable
                              ? detail::NodeRef::share(node)
                              : make_constant(dtype, detail::Layout(shape()),
                                              contiguous_copy(*this), detail::cpu::backend());
  const void* data = owner->data();
  return {data, std::move(owner)};
}

detail::EditScope::EditScope(const Array& array) : node_(NodeRef::share(node_of(array))) {
  node_->buffer()->set_being_edited(true);
}

detail::EditScope::~EditScope() { node_->buffer()->set_being_edited(false); }

void* Array::writable_data(DType dtype) {
  const OpScope scope("edit");
  check_element_type(this->dtype(), dtype);
  if (detail::is_tracked(*this)) {
    throw TraceError("a transform is tracking this array and cannot see raw writes; use at()");
  }
  detail::evaluate(node_of(*this));
  if (!node_of(*this)->is_unique()) detail::make_room(node_of(*this)->backend);
  if (!detail::is_exclusive(*detail::handle_of(*this))) {
    *this = detail::contiguous(detail::prim::copy(*this));
  }
  return node_->data();
}

}  // namespace weft

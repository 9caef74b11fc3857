// What `Array::span` and `Array::edit` need: the elements in C order on the host.

#include <cstring>
#include <memory>
#include <utility>

#include "weft/array/base/op_scope.h"
#include "weft/array/cpu/backend.h"
#include "weft/array/handle.h"
#include "weft/array/host.h"
#include "weft/array/ir/node.h"
#include "weft/array/ir/node_table.h"
#include "weft/array/prim/map.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/evaluate.h"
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

#include "weft/array/prim/reinterpret.h"

#include "weft/array/base/error.h"
#include "weft/array/ir/node.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/view.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/evaluate.h"
#include "weft/array/schedule/words.h"
#include "weft/array/types/type_table.h"

namespace weft::detail::prim {
namespace {

Array over_buffer_of(const Array& x, DType dtype, Layout layout) {
  Node* node = node_of(x);
  if (node->abstract) {
    throw TraceError(
        "inside jit or vmap, bytes can only be viewed as a number of the same size; "
        "open the array outside, and pass the result in");
  }
  check_dtype(dtype, node->backend);
  evaluate(node);
  return Array(make_constant(dtype, std::move(layout), node->buffer(), node->backend));
}

// A matrix, with a row for each element.
Array bytes_by_element(const Array& x) {
  return reinterpret(x, uint8, {x.size(), x.dtype().itemsize()});
}

}  // namespace

Array reinterpret(const Array& x, DType dtype, const Shape& shape) {
  checked_size(shape, dtype.itemsize());
  // The start of a buffer is aligned for words at least as wide as those that it was made for.
  const Layout& layout = node_of(x)->layout;
  const bool is_aligned = layout.offset == 0 && word_dtype(dtype.itemsize()).itemsize() <=
                                                    word_dtype(x.dtype().itemsize()).itemsize();
  // A GPU may keep a lone number outside its memory, where no part of it has an address.
  const bool is_in_memory = x.size() != 1 || x.device() == Device::cpu();
  const bool can_share = is_aligned && is_in_memory && layout.contiguous();
  return over_buffer_of(can_share ? x : copy(x), dtype, Layout(shape));
}

Array part_of_each(const Array& x, int64_t offset, DType dtype, const Shape& inner) {
  if (dtype == bool_) return cast(part_of_each(x, offset, uint8, inner), bool_);
  const int64_t size = dtype.itemsize();
  const int64_t bytes = element_count(inner) * size;
  Shape shape = x.shape();
  shape.append(inner);
  if (bytes == 0 || x.dtype().itemsize() % size != 0 || offset % size != 0) {
    return reinterpret(slice_axis(bytes_by_element(x), 1, offset, offset + bytes), dtype, shape);
  }
  Layout layout = split({x.dtype(), node_of(x)->layout}, dtype).layout;
  layout.shape = shape;
  layout.strides.pop_back();
  layout.strides.append(Layout(inner).strides);
  layout.offset += offset / size;
  return over_buffer_of(x, dtype, std::move(layout));
}

Array field_of(const Array& records, const Field& field) {
  return part_of_each(records, field.offset, intern(field.type)->dtype, field.shape);
}

Array resize_elements(const Array& x, DType dtype) {
  const int64_t missing = dtype.itemsize() - x.dtype().itemsize();
  if (missing <= 0) return part_of_each(x, 0, dtype);
  const Array parts[] = {bytes_by_element(x),
                         broadcast(constant(0, uint8, x.device()), {x.size(), missing})};
  return reinterpret(concatenate(parts, 1), dtype, x.shape());
}

}  // namespace weft::detail::prim

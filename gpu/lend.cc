#include "weft/gpu/lend.h"

#include "weft/array/ir/node.h"
#include "weft/array/prim.h"
#include "weft/gpu/runtime/device_buffer.h"

namespace weft::detail::gpu {

Array aligned(const Array& array, int64_t alignment) {
  const Array result = contiguous(array);
  const Range range = range_of(result);
  return range.memory && range.offset % alignment == 0 ? result : contiguous(prim::copy(result));
}

Range range_of(const Array& array) {
  const Node& node = *node_of(array);
  const Range& whole = on_device(*node.buffer()).range();
  return {whole.memory, whole.offset + node.layout.offset * node.dtype.itemsize(), node.bytes()};
}

void throw_any_bad_value(const Array& array) {
  on_device(*node_of(array)->buffer()).deferred_errors.settle();
}

}  // namespace weft::detail::gpu

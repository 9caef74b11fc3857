#include "weft/array/prim/host_call.h"

#include "weft/array/core/apply.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/prim/view.h"

namespace weft::detail::prim {

std::vector<Array> host_call(HostFunction function, std::span<const Array> inputs, DType dtype,
                             std::span<const Shape> shapes) {
  // The results lie end to end in one vector.
  Dims starts = {0};
  for (const Shape& shape : shapes) {
    starts.push_back(checked_add(starts.back(), checked_size(shape, dtype.itemsize())));
  }
  const auto unpacking = [function = std::move(function), starts, dtype](
                             std::span<const std::byte* const> given,
                             std::span<std::byte* const> packed) {
    SmallVector<std::byte*, 4> results;
    for (int i = 0; i + 1 < starts.size(); ++i)
      results.push_back(packed[0] + starts[i] * dtype.itemsize());
    function(given, results);
  };

  SmallVector<Array, 4> ordered;
  for (const Array& input : inputs) ordered.push_back(in_c_order(transfer(input, Device::cpu())));
  const HostCall call = {std::make_shared<const HostFunction>(unpacking)};
  const Array packed =
      transfer(Array(apply(call, nodes_of(ordered), dtype, {starts.back()})), inputs[0].device());

  std::vector<Array> results;
  for (int i = 0; i + 1 < starts.size(); ++i) {
    results.push_back(reshape(slice_axis(packed, 0, starts[i], starts[i + 1]), shapes[i]));
  }
  return results;
}

}  // namespace weft::detail::prim

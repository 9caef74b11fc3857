#include "weft/array/prim/host_call.h"

#include "weft/array/prim/map.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/prim/view.h"
#include "weft/array/runtime/apply.h"

namespace weft::detail::prim {

std::vector<Array> host_call(HostFunction function, std::span<const Array> inputs, DType dtype,
                             std::span<const Shape> shapes, Effect effect) {
  SmallVector<Array, 4> ordered;
  for (const Array& input : inputs) ordered.push_back(in_c_order(transfer(input, Device::cpu())));
  const HostCall call = {std::make_shared<const HostFunction>(std::move(function)),
                         effect == Effect::kOrdered};
  std::vector<Array> results;
  for (NodeRef& result : apply_host_call(call, nodes_of(ordered), dtype, shapes)) {
    results.push_back(transfer(Array(std::move(result)), inputs[0].device()));
  }
  return results;
}

}  // namespace weft::detail::prim

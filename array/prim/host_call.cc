#include "weft/array/prim/host_call.h"

#include "weft/array/prim/map.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/prim/view.h"
#include "weft/array/runtime/apply.h"

namespace weft::detail::prim {

std::vector<Array> host_call(HostFunction function, std::span<const Array> inputs, DType dtype,
                             std::span<const Shape> shapes, Effect effect) {
  std::vector<HostResult> results;
  for (const Shape& shape : shapes) results.push_back({dtype, shape});
  return host_call(std::move(function), inputs, results, effect);
}

std::vector<Array> host_call(HostFunction function, std::span<const Array> inputs,
                             std::span<const HostResult> results, Effect effect) {
  SmallVector<Array, 4> ordered;
  for (const Array& input : inputs) ordered.push_back(in_c_order(transfer(input, Device::cpu())));
  SmallVector<ArrayType, 4> types;
  for (const auto& [dtype, shape] : results)
    types.push_back({dtype, shape, &backend_of(Device::cpu())});
  const HostCall call = {std::make_shared<const HostFunction>(std::move(function)),
                         effect == Effect::kOrdered};
  std::vector<Array> arrays;
  for (NodeRef& result : apply_black_box(call, nodes_of(ordered), types)) {
    arrays.push_back(transfer(Array(std::move(result)), inputs[0].device()));
  }
  return arrays;
}

}  // namespace weft::detail::prim

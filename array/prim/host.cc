// The functions of array/host.h and array/handle.h that may have to copy or transfer.

#include "weft/array/host.h"

#include "weft/array/context.h"
#include "weft/array/prim/map.h"
#include "weft/array/runtime/evaluate.h"

namespace weft::detail {

Array contiguous(const Array& array) {
  Array result = prim::in_c_order(array);
  evaluate(node_of(result));
  return result;
}

Array on_current_device(const Array& array) { return prim::transfer(array, current_device()); }

Array on_host(const Array& array) { return contiguous(prim::transfer(array, Device::cpu())); }

}  // namespace weft::detail

// The methods of Array that give another array.

#include "weft/array/handle.h"
#include "weft/array/host.h"
#include "weft/array/prim/call_scope.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/view.h"
#include "weft/array/types/message.h"

namespace weft {

using detail::Attribute;
using detail::CallScope;
using detail::message;
namespace prim = detail::prim;

Array Array::T() const {
  const CallScope scope("transpose", *this, Attribute("axes", Axes(none)));
  detail::Dims order;
  for (int axis = ndim() - 1; axis >= 0; --axis) order.push_back(axis);
  return prim::transpose(*this, order);
}

Array Array::reshape(const Ints& shape) const {
  const CallScope scope("reshape", *this, Attribute("shape", shape));
  Shape target = shape.values();
  int64_t* unknown = nullptr;
  for (int64_t& extent : target) {
    if (extent >= 0) continue;
    if (unknown != nullptr) {
      throw ShapeError(message("can only infer one extent, got {}", shape.values()));
    }
    unknown = &extent;
    extent = 1;
  }
  const int64_t known = detail::checked_size(target, dtype().itemsize());
  if (unknown != nullptr ? known == 0 || size() % known != 0 : known != size()) {
    throw ShapeError(
        message("cannot reshape array of size {} into shape {}", size(), shape.values()));
  }
  if (unknown != nullptr) *unknown = size() / known;
  return prim::reshape(*this, target);
}

Array Array::astype(DType dtype) const {
  const CallScope scope("astype", *this, Attribute("dtype", dtype));
  return prim::detach(prim::cast(*this, dtype));
}

Array Array::view(DType dtype) const {
  const CallScope scope("view", *this, Attribute("dtype", dtype));
  Array result = prim::bitcast(*this, dtype);
  if (detail::is_inexact(this->dtype()) && detail::is_tracked(*this) &&
      !detail::is_tracked(result)) {
    throw TraceError(message("no derivative can follow {} into {}; view its stop_gradient",
                             this->dtype(), dtype));
  }
  return result;
}

Array Array::to(Device device) const {
  const CallScope scope("to", *this);
  return prim::transfer(*this, device);
}

}  // namespace weft

#include "weft/ops/manipulation/broadcast.h"

#include "weft/array/prim.h"

namespace weft {

using detail::OpScope;
namespace prim = detail::prim;

Array broadcast_to(const ArrayLike& array, const Ints& shape) {
  const OpScope scope("broadcast_to");
  return prim::broadcast(array.array(), shape.values());
}

std::vector<Array> broadcast_arrays(const Arrays& args) {
  const OpScope scope("broadcast_arrays");
  std::vector<Array> arrays = args.arrays();
  Shape shape;
  for (const Array& x : arrays) shape = detail::broadcast_shapes(shape, x.shape());
  for (Array& x : arrays) x = prim::broadcast(x, shape);
  return arrays;
}

}  // namespace weft

#include "weft/array/prim/move.h"

#include "weft/array/prim/common_type.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/prim/reduce.h"
#include "weft/array/prim/view.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/types/message.h"

namespace weft::detail::prim {
namespace {

using ArrayList = SmallVector<Array, 4>;

// The indices of a gather or scatter, and the shape of the elements that they pick.
struct Picked {
  Picked(const Shape& source, std::span<const Array> given, int axis)
      : shape(sub_shape(source, 0, axis)) {
    Shape common;
    for (const Array& index : given) common = broadcast_shapes(common, index.shape());
    for (const Array& index : given) indices.push_back(broadcast(cast(index, int64), common));
    shape.append(common);
    shape.append(sub_shape(source, axis + indices.size(), source.size()));

    // No kernel will run on these, so a bad index has to come out now.
    if (!shape.contains(0) && !source.contains(0)) return;
    for (const Array& index : given) {
      if (!node_of(index)->abstract) eval(index);
    }
  }

  ArrayList indices;
  Shape shape;
};

// A mask in memory, and how many elements it keeps.
struct CountedMask {
  explicit CountedMask(const Array& given)
      : mask(contiguous(given)),
        count(reduce(Reduction::kSum, cast(mask, int64), normalize_axes(none, mask.ndim()))
                  .item<int64_t>()) {}

  Array keep(const Array& values) const {
    Node* const operands[] = {node_of(values), node_of(mask)};
    return Array(apply(Compress(), operands, values.dtype(), {count}));
  }

  Array mask;
  int64_t count;
};

}  // namespace

Array concatenate(std::span<const Array> arrays, int axis) {
  const Shape& first = arrays[0].shape();
  Promotion promotion;
  int64_t extent = 0;
  for (size_t i = 0; i < arrays.size(); ++i) {
    Shape others = arrays[i].shape();
    if (others.size() == first.size()) {
      extent = checked_add(extent, std::exchange(others[axis], first[axis]));
    }
    if (others != first) {
      throw ShapeError(
          message("shapes must match except along axis {}, but array 0 has {} and "
                  "array {} has {}",
                  axis, first, i, arrays[i].shape()));
    }
    include_as_array(promotion, arrays[i]);
  }
  const DType dtype = promotion.result();
  ArrayList parts;
  for (const Array& array : arrays) {
    if (array.shape()[axis] > 0) parts.push_back(cast(array, dtype));
  }
  if (parts.size() <= 1) return parts.empty() ? cast(arrays[0], dtype) : detach(parts[0]);
  Shape shape = first;
  shape[axis] = extent;
  return Array(apply(Concatenate{axis}, nodes_of(parts), dtype, shape));
}

void update_slice(Array& base, const Subarray& region, const Array& update) {
  Node* const rest[] = {node_of(update)};
  apply_write(handle_of(base), UpdateSlice{region}, rest);
}

Array gather(const Array& source, std::span<const Array> indices, int axis) {
  Picked picked(source.shape(), indices, axis);
  picked.indices.insert_at(0, source);
  return Array(apply(Gather{axis}, nodes_of(picked.indices), source.dtype(), picked.shape));
}

Array coordinates(const Shape& shape, int axis, Device device) {
  Shape column = {shape[axis]};
  column.resize(shape.size() - axis, 1);
  return reshape(iota(shape[axis], device), column);
}

std::vector<Array> indices_along(const Shape& shape, const Array& positions, int axis) {
  std::vector<Array> indices(shape.size());
  for (int i = 0; i < shape.size(); ++i) {
    indices[i] = i == axis ? positions : coordinates(shape, i, positions.device());
  }
  return indices;
}

Array take_along(const Array& source, const Array& positions, int axis) {
  return gather(source, indices_along(source.shape(), positions, axis), 0);
}

void scatter(Array& base, std::span<const Array> indices, int axis, const Array& updates,
             Combine combine) {
  const DType dtype = base.dtype();
  if (combine != Combine::kSet && is_half(dtype)) {
    Array wide = cast(base, float32);
    scatter(wide, indices, axis, cast(updates, dtype), combine);
    base = cast(wide, dtype);
    return;
  }
  if (combine == Combine::kAdd && dtype == bool_) combine = Combine::kMax;
  Picked picked(base.shape(), indices, axis);
  picked.indices.insert_at(0, broadcast(cast(updates, dtype), picked.shape));
  apply_write(handle_of(base), Scatter{axis, combine}, nodes_of(picked.indices));
}

Array compress(const Array& values, const Array& mask) {
  if (is_opaque(values.dtype())) return gather(ravel(values), nonzero(ravel(mask)), 0);
  return CountedMask(mask).keep(values);
}

std::vector<Array> nonzero(const Array& mask) {
  const CountedMask counted(mask);
  std::vector<Array> found(mask.ndim());
  for (int axis = 0; axis < mask.ndim(); ++axis) {
    found[axis] =
        counted.keep(broadcast(coordinates(mask.shape(), axis, mask.device()), mask.shape()));
  }
  return found;
}

}  // namespace weft::detail::prim

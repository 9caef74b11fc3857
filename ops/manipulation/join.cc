#include "weft/ops/manipulation/join.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/manipulation/generated/scopes.h"
#include "weft/ops/manipulation/reshape.h"

namespace weft {

using detail::message;
namespace prim = detail::prim;

namespace {

// Each of `arrays` in `dtype`, or the one that they share, after `prepare`. There must be at least
// one.
std::vector<Array> parts_of(const Arrays& arrays, std::optional<DType> dtype, const auto& prepare) {
  if (arrays.items().empty()) throw ValueError("need at least one array to join");
  const DType common = dtype ? *dtype : prim::promotion_of_arrays(arrays).result();
  std::vector<Array> parts;
  parts.reserve(arrays.items().size());
  for (const ArrayLike& item : arrays.items()) {
    if (dtype) detail::check_same_kind(prim::dtype_of(item), *dtype);
    parts.push_back(prepare(prim::cast(prim::as_array(item, common), common)));
  }
  return parts;
}

Array join(const std::vector<Array>& parts, int64_t axis) {
  if (parts[0].ndim() == 0) throw ShapeError("zero-dimensional arrays cannot be concatenated");
  return prim::concatenate(parts, detail::normalize_axis(axis, parts[0].ndim()));
}

// Only here can a part be a number, which is weak.
Array join_flattened(const Arrays& arrays, std::optional<DType> dtype) {
  detail::Promotion promotion;
  if (dtype) promotion.add(*dtype);
  for (const ArrayLike& item : arrays.items()) prim::include(promotion, item);
  std::vector<ArrayLike> items = arrays.items();
  for (ArrayLike& item : items) {
    if (prim::is_number(item)) item = item.array(promotion.result());
  }
  return join(parts_of(items, dtype, prim::ravel), 0);
}

using Blocks = std::vector<ArrayLike>;

// Adds the blocks to `leaves`, and returns how deep the lists around them are.
int collect_blocks(const Blocks& list, Blocks& leaves) {
  if (list.empty()) throw ValueError("a list of blocks cannot be empty");
  int depth = -1;
  for (const ArrayLike& item : list) {
    if (item.if_list() == nullptr) leaves.push_back(item);
    const int below = item.if_list() != nullptr ? collect_blocks(*item.if_list(), leaves) : 0;
    if (depth >= 0 && below != depth) {
      throw ValueError(
          message("all blocks must be in as many lists, got {} and {}", depth + 1, below + 1));
    }
    depth = below;
  }
  return depth + 1;
}

Array join_blocks(const Blocks& list, DType dtype, int ndim, int axis) {
  std::vector<Array> parts;
  parts.reserve(list.size());
  for (const ArrayLike& item : list) {
    parts.push_back(item.if_list() != nullptr ? join_blocks(*item.if_list(), dtype, ndim, axis + 1)
                                              : array(item, dtype, {.ndmin = ndim}));
  }
  return prim::concatenate(parts, axis);
}

}  // namespace

template <>
Array concatenate(const Arrays& arrays, std::optional<Int> axis, const DTypeOptions& options) {
  const auto scope = scope_of::concatenate(arrays, axis, options);
  if (!axis) return join_flattened(arrays, options.dtype);
  return join(parts_of(arrays, options.dtype, std::identity()), *axis);
}

template <>
Array concat(const Arrays& arrays, std::optional<Int> axis, const DTypeOptions& options) {
  const auto scope = scope_of::concat(arrays, axis, options);
  return concatenate(arrays, axis, options);
}

Array stack(const Arrays& arrays, Int axis, const DTypeOptions& options) {
  const auto scope = scope_of::stack(arrays, axis, options);
  std::vector<Array> parts = parts_of(arrays, options.dtype, std::identity());
  const Shape shape = parts[0].shape();
  for (const Array& part : parts) {
    if (part.shape() != shape) {
      throw ShapeError(
          message("all arrays must have the same shape, got {} and {}", shape, part.shape()));
    }
  }
  const int dim = detail::normalize_axis(axis, shape.size() + 1);
  for (Array& part : parts) part = prim::insert_axis(part, dim);
  return join(parts, dim);
}

Array hstack(const Arrays& tup, const DTypeOptions& options) {
  const auto scope = scope_of::hstack(tup, options);
  const std::vector<Array> parts =
      parts_of(tup, options.dtype, [](const ArrayLike& x) { return atleast_1d(x); });
  const int axis = parts[0].ndim() == 1 ? 0 : 1;
  return join(parts, axis);
}

Array vstack(const Arrays& tup, const DTypeOptions& options) {
  const auto scope = scope_of::vstack(tup, options);
  return join(parts_of(tup, options.dtype, [](const ArrayLike& x) { return atleast_2d(x); }), 0);
}

Array dstack(const Arrays& tup) {
  const auto scope = scope_of::dstack(tup);
  return join(parts_of(tup, none, [](const ArrayLike& x) { return atleast_3d(x); }), 2);
}

Array column_stack(const Arrays& tup) {
  const auto scope = scope_of::column_stack(tup);
  const auto as_columns = [](const ArrayLike& item) {
    const Array x = item.array();
    return x.ndim() < 2 ? prim::reshape(x, {x.size(), 1}) : x;
  };
  return join(parts_of(tup, none, as_columns), 1);
}

Array append(const ArrayLike& arr, const ArrayLike& values, std::optional<Int> axis) {
  const auto scope = scope_of::append(arr, values, axis);
  // As in NumPy, a number is not weak here.
  return concatenate(prim::as_arrays({arr, values}), axis);
}

Array block(const Arrays& arrays) {
  const auto scope = scope_of::block(arrays);
  Blocks leaves;
  const int depth = collect_blocks(arrays.items(), leaves);
  int ndim = depth;
  for (const ArrayLike& leaf : leaves) ndim = std::max(ndim, prim::shape_of(leaf).size());
  return join_blocks(arrays.items(), prim::promotion_of_arrays(leaves).result(), ndim,
                     ndim - depth);
}

}  // namespace weft

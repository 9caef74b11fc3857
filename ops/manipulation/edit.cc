#include "weft/ops/manipulation/edit.h"

#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"
#include "weft/ops/manipulation/where.h"

namespace weft {

using detail::Along;
using detail::message;
using detail::Reduction;
namespace prim = detail::prim;

namespace {

Along line_of(const ArrayLike& arr, std::optional<Int> axis) {
  if (axis) detail::normalize_axis(*axis, prim::shape_of(arr).size());
  return detail::along(arr, axis);
}

// From the front. A place to insert may also be the end, which `last` then is.
Array checked(const Array& index, int axis, int64_t extent, int64_t last) {
  const Array valid = prim::check_range(
      index,
      {-extent, last, detail::RangeCheck::Kind::kIndexError,
       last < extent ? detail::kIndexOutOfBounds : "cannot insert at index {value} of axis {axis}",
       axis});
  return prim::select(valid < 0, valid + extent, valid);
}

// The slices of `x` before `start`, then `middle`, then those from `stop` on.
Array spliced(const Along& line, int64_t start, int64_t stop, const std::optional<Array>& middle) {
  const auto& [x, axis] = line;
  std::vector<Array> parts = {prim::slice_axis(x, axis, 0, start)};
  if (middle) parts.push_back(*middle);
  parts.push_back(prim::slice_axis(x, axis, stop, x.shape()[axis]));
  return prim::detach(prim::concatenate(parts, axis));
}

Array slices_at(const Along& line, const Array& positions) {
  const Array beside = positions.to(line.array.device());
  return prim::gather(line.array, {&beside, 1}, line.axis);
}

// A mask of `size` elements that is true at `positions`.
Array marks(const Array& positions, int64_t size) {
  Array mask = prim::broadcast(prim::constant(false, bool_, positions.device()), {size});
  prim::scatter(mask, {&positions, 1}, 0, prim::constant(true, bool_, positions.device()),
                detail::Combine::kSet);
  return mask;
}

// Where each slice of the result comes from, among `extent` old ones followed by a new one for each
// of `places`.
Array sources_of(const Array& places, int64_t extent) {
  const Array order = prim::argsort(places, 0);
  const Array targets = places(order) + prim::iota(places.size(), places.device());
  const Array is_new = marks(targets, extent + places.size());
  Array sources = prim::scan(Reduction::kSum, prim::cast(~is_new, int64), 0) - 1;
  prim::scatter(sources, {&targets, 1}, 0, order + extent, detail::Combine::kSet);
  return sources;
}

}  // namespace

Array detail::positions_in(const ArrayLike& arr, const Slice& range, std::optional<Int> axis) {
  const Shape shape = prim::shape_of(arr);
  const int64_t extent = axis ? shape[normalize_axis(*axis, shape.size())] : element_count(shape);
  return prim::iota(extent, Device::cpu())(range);
}

Array delete_(const ArrayLike& arr, const ArrayLike& obj, std::optional<Int> axis) {
  const auto scope = scope_of::delete_(arr, obj, axis);
  const Along line = line_of(arr, axis);
  const int64_t extent = line.array.shape()[line.axis];
  Array dropped = detail::positions_or_mask(obj);
  if (dropped.dtype() != bool_) {
    const Array index = checked(prim::ravel(dropped), line.axis, extent, extent - 1);
    if (index.size() == 1 && obj.if_array() == nullptr) {
      const auto at = index.item<int64_t>();
      return spliced(line, at, at + 1, none);
    }
    if (index.size() == 1 && extent > 1) {
      const Array kept = prim::iota(extent - 1, index.device());
      return slices_at(line, kept + (kept >= index));
    }
    dropped = marks(index, extent);
  }
  if (dropped.shape() != Shape{extent}) {
    throw ShapeError(
        message("a mask of shape {} does not match an axis of size {}", dropped.shape(), extent));
  }
  if (dropped.device() == line.array.device())
    return prim::detach(compress(~dropped, line.array, line.axis));
  return slices_at(line, prim::nonzero(~dropped)[0]);
}

Array insert(const ArrayLike& arr, const ArrayLike& obj, const ArrayLike& values,
             std::optional<Int> axis) {
  const auto scope = scope_of::insert(arr, obj, values, axis);
  const Along line = line_of(arr, axis);
  const auto& [x, dim] = line;
  const int64_t extent = x.shape()[dim];
  Array given = detail::positions_or_mask(obj);
  if (given.ndim() > 1 || (given.ndim() == 0 && given.dtype() == bool_)) {
    throw ShapeError(message("obj must be an index or a vector, got {} of shape {}", given.dtype(),
                             given.shape()));
  }
  if (given.dtype() == bool_) given = prim::nonzero(given)[0];
  const Array places = checked(prim::ravel(given), dim, extent, extent);

  Array added = array(values, x.dtype(), {.ndmin = x.ndim()});
  if (given.ndim() == 0) added = prim::move_axis(added, 0, dim);
  Shape shape = x.shape();
  shape[dim] = places.size() == 1 ? added.shape()[dim] : places.size();
  added = prim::broadcast(added, shape);
  if (places.size() == 1 && obj.if_array() == nullptr) {
    const auto at = places.item<int64_t>();
    return spliced(line, at, at, added);
  }
  return slices_at({spliced(line, extent, extent, added), dim},
                   sources_of(prim::broadcast(places, {shape[dim]}), extent));
}

Array trim_zeros(const ArrayLike& filt, std::string_view trim, const Axes& axis) {
  const auto scope = scope_of::trim_zeros(filt, trim, axis);
  const bool trims_front = trim.find_first_of("fF") != std::string_view::npos;
  const bool trims_back = trim.find_first_of("bB") != std::string_view::npos;
  if (trim.empty() || std::ssize(trim) != trims_front + trims_back) {
    throw ValueError(message(R"(trim must be "f", "b" or "fb", got {:?})", trim));
  }
  Array x = filt.array();
  const Array counts = filt.array(bool_);
  detail::Dims others;
  for (int dim = 1; dim < x.ndim(); ++dim) others.push_back(dim);
  for (const int64_t each : detail::normalize_axes(axis, x.ndim())) {
    const auto dim = static_cast<int>(each);
    const int64_t extent = x.shape()[dim];
    const Array used = prim::reduce(Reduction::kSum, prim::move_axis(counts, dim, 0), others);
    const auto first_in = [](const Array& line) {
      return prim::reduce(Reduction::kArgMax, line, {0}).item<int64_t>();
    };
    const int64_t first = extent > 0 ? first_in(used) : 0;
    const bool is_blank = extent == 0 || !used.item<bool>(first);
    const int64_t stop = is_blank     ? 0
                         : trims_back ? extent - first_in(prim::flip_axis(used, 0))
                                      : extent;
    x = prim::slice_axis(x, dim, trims_front ? first : 0, stop);
  }
  return x;
}

}  // namespace weft

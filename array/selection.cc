#include "weft/array/selection.h"

#include <algorithm>

#include "weft/array/context.h"
#include "weft/array/prim/call.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/order.h"
#include "weft/array/prim/overflow.h"
#include "weft/array/prim/reduce.h"
#include "weft/array/prim/view.h"
#include "weft/array/types/message.h"

namespace weft::detail {
namespace {

Shape with_inserted(Shape shape, int position, const Shape& extents) {
  for (const int64_t extent : extents) shape.insert_at(position++, extent);
  return shape;
}

// Moves axes [from, from + count) so that they start at `to`.
Array move_axes(const Array& array, int from, int count, int to) {
  Dims order;
  for (int axis = 0; axis < array.ndim(); ++axis) {
    if (axis < from || axis >= from + count) order.push_back(axis);
  }
  for (int i = 0; i < count; ++i) order.insert_at(to + i, from + i);
  return prim::transpose(array, order);
}

// start, start + step, and so on, as int64.
Array progression(int64_t start, int64_t step, int64_t count, Device device) {
  const Array offsets = prim::map(ScalarOp::kMultiply, prim::iota(count, device), step);
  return prim::map(ScalarOp::kAdd, offsets, start);
}

}  // namespace

Selection::Selection(const Shape& source, std::span<const Index> indices) : source_(source) {
  using enum Index::Kind;
  int consumed = 0;
  for (const Index& index : indices) consumed += axes_consumed(index);
  if (consumed > source.size()) {
    throw IndexError(message("too many indices: the array has {} dimensions, but {} were indexed",
                             source.size(), consumed));
  }
  if (std::ranges::count(indices, kEllipsis, &Index::kind_) > 1) {
    throw IndexError("an index can only have a single ellipsis");
  }

  // Beside an array, an integer counts as one for the place of the block.
  int runs = 0;
  bool in_run = false;
  for (const Index& index : indices) {
    const bool advanced = index.kind_ == kArray || index.kind_ == kInteger;
    if (advanced && !in_run) {
      const bool first = ++runs == 1;
      block_position_ = first ? shape_.size() : 0;
      sliced_before_block_ = first ? axes_used(Use::kSliced).size() : 0;
    }
    in_run = advanced;
    const int axis = uses_.size();
    switch (index.kind_) {
      case kInteger:
        take_axis(Use::kDropped, normalize_index(index.integer_, axis, source[axis]), 1, 1);
        break;
      case kSlice:
        take_slice(index.slice_);
        break;
      case kNewAxis:
        shape_.push_back(1);
        break;
      case kEllipsis:
        take_whole_axes(source.size() - consumed);
        break;
      case kArray:
        take_array(index.is_list_ ? on_current_device(index.array_) : index.array_);
        break;
    }
  }
  take_whole_axes(source.size() - uses_.size());
  shape_ = with_inserted(std::move(shape_), block_position_, block_);
}

const Array* Selection::sole_mask(const Shape& source, std::span<const Index> indices) {
  if (indices.size() != 1 || indices[0].kind_ != Index::Kind::kArray) return nullptr;
  const Array& array = indices[0].array_;
  if (array.device() != current_device()) return nullptr;
  return array.dtype() == bool_ && array.shape() == source ? &array : nullptr;
}

bool Selection::may_repeat(std::span<const Index> indices) {
  return std::ranges::any_of(indices, [](const Index& index) {
    const Array* array = array_in(index);
    return array != nullptr && is_integer(array->dtype()) && array->size() > 1;
  });
}

int Selection::axes_consumed(const Index& index) {
  using enum Index::Kind;
  if (index.kind_ == kArray && index.array_.dtype() == bool_) return index.array_.ndim();
  return index.kind_ == kNewAxis || index.kind_ == kEllipsis ? 0 : 1;
}

void Selection::take_axis(Use use, int64_t start, int64_t step, int64_t extent) {
  uses_.push_back(use);
  region_.start.push_back(start);
  region_.step.push_back(step);
  extents_.push_back(extent);
  if (use == Use::kSliced) shape_.push_back(extent);
}

void Selection::take_whole_axes(int count) {
  for (int i = 0; i < count; ++i) take_axis(Use::kSliced, 0, 1, source_[uses_.size()]);
}

void Selection::take_slice(const Slice& slice) {
  const int64_t extent = source_[uses_.size()];
  const int64_t step = std::max<int64_t>(slice.step.value_or(1), -INT64_MAX);
  if (step == 0) throw ValueError("slice step cannot be zero");
  const int64_t lowest = step > 0 ? 0 : -1;
  const int64_t highest = extent + lowest;
  const auto bound = [&](std::optional<Int> given, int64_t otherwise) {
    if (!given) return otherwise;
    return std::clamp<int64_t>(*given < 0 ? *given + extent : given->value, lowest, highest);
  };
  const int64_t start = bound(slice.start, step > 0 ? lowest : highest);
  const int64_t stop = bound(slice.stop, step > 0 ? highest : lowest);
  const int64_t distance = step > 0 ? stop - start : start - stop;
  take_axis(Use::kSliced, start, step, ceil_divide(std::max<int64_t>(distance, 0), std::abs(step)));
}

void Selection::take_array(const Array& array) {
  const auto gather_with = [&](const Array& index) {
    take_axis(Use::kGathered, 0, 1, source_[uses_.size()]);
    gathered_.push_back(index);
    widen_block(index.shape());
  };
  if (is_integer(array.dtype())) return gather_with(array);
  if (array.dtype() != bool_) {
    throw IndexError(message("an index array must be integer or bool, not {}", array.dtype()));
  }
  if (array.ndim() == 0) return widen_block({array ? 1 : 0});
  const Shape covered = sub_shape(source_, uses_.size(), uses_.size() + array.ndim());
  if (array.shape() != covered) {
    throw IndexError(message("a mask of shape {} does not match the extents {} from axis {} on",
                             array.shape(), covered, uses_.size()));
  }
  for (const Array& coordinates : prim::nonzero(array)) gather_with(coordinates);
}

void Selection::widen_block(const Shape& shape) {
  try {
    block_ = broadcast_shapes(block_, shape);
  } catch (const ShapeError&) {
    throw IndexError(message("index arrays could not be broadcast together with shapes {} and {}",
                             block_, shape));
  }
}

Dims Selection::axes_used(Use use) const {
  Dims axes;
  for (int axis = 0; axis < uses_.size(); ++axis) {
    if (uses_[axis] == use) axes.push_back(axis);
  }
  return axes;
}

Shape Selection::extents_of(const Dims& axes) const {
  Shape extents;
  for (const int64_t axis : axes) extents.push_back(extents_[axis]);
  return extents;
}

// The index arrays, checked against their axes and broadcast to the block.
std::vector<Array> Selection::block_indices() const {
  std::vector<Array> indices;
  for (const int64_t axis : axes_used(Use::kGathered)) {
    const Array& given = gathered_[indices.size()];
    // NumPy does not look at indices that broadcasting leaves unused, except 0-d ones.
    const bool unused = element_count(block_) == 0 && given.ndim() > 0;
    const Array used = unused ? prim::broadcast(given, block_) : given;
    indices.push_back(prim::broadcast(prim::check_index(used, axis, source_[axis]), block_));
  }
  return indices;
}

Array Selection::read(const Array& source) const {
  const Array region = prim::subarray(source, region_, extents_);
  if (gathered_.empty()) {
    // Any block comes from 0-d masks, and has one element or none.
    if (element_count(block_) == 1) return prim::reshape(region, shape_);
    return prim::reshape(prim::broadcast(region, with_inserted(extents_, 0, {0})), shape_);
  }
  Dims order = axes_used(Use::kSliced);
  for (int position = sliced_before_block_; const int64_t axis : axes_used(Use::kGathered)) {
    order.insert_at(position++, axis);
  }
  order.append(axes_used(Use::kDropped));
  return prim::reshape(
      prim::gather(prim::transpose(region, order), block_indices(), sliced_before_block_), shape_);
}

void Selection::write(Array& target, const Array& value) const {
  Shape given = value.shape();
  while (given.size() > shape_.size() && given[0] == 1) given.erase_at(0);
  const Array updates = prim::broadcast(prim::reshape(value, given), shape_);
  if (!gathered_.empty()) {
    scatter(target, updates, Combine::kSet);
  } else if (updates.size() > 0) {
    prim::update_slice(target, region_, prim::reshape(updates, extents_));
  }
}

void Selection::accumulate(Array& target, const Array& values, Combine combine) const {
  // Sorting an index costs about as much as converting this many elements of the target.
  constexpr int64_t kElementsPerUpdate = 64;
  const Array updates = prim::broadcast(values, shape_);
  if (updates.dtype() == target.dtype() || updates.size() == 0) {
    scatter(target, updates, combine);
  } else if (target.size() / kElementsPerUpdate <= updates.size()) {
    Array wide = prim::cast(target, updates.dtype());
    scatter(wide, updates, combine);
    target = prim::narrow_checked(wide, target.dtype());
  } else {
    // A statement of its own, so that what was read is gone before the write.
    const Array totals = prim::narrow_checked(combined(target, updates, combine), target.dtype());
    scatter(target, totals, Combine::kSet);
  }
}

// For each position of the flattened block, the first one that has the same indices.
Array Selection::first_occurrences() const {
  const std::vector<Array> indices = block_indices();
  const Dims axes = axes_used(Use::kGathered);
  Array keys = prim::constant(0, int64, indices[0].device());
  for (int i = 0; i < axes.size(); ++i) {
    const int64_t extent = source_[axes[i]];
    const Array index = prim::ravel(indices[i]);
    const Array from_front = prim::select(prim::map(ScalarOp::kLess, index, 0),
                                          prim::map(ScalarOp::kAdd, index, extent), index);
    keys = prim::map(ScalarOp::kAdd, prim::map(ScalarOp::kMultiply, keys, extent), from_front);
  }
  const Array order = prim::argsort(keys, 0);
  const Array ranks =
      prim::search_sorted(prim::gather(keys, {&order, 1}, 0), keys, /*right=*/false);
  return prim::gather(order, {&ranks, 1}, 0);
}

// What `read` would give once all of `updates` were combined into `source`, in their dtype. This
// touches only the selected elements.
Array Selection::combined(const Array& source, const Array& updates, Combine combine) const {
  const int axis = sliced_before_block_;
  const Shape flat =
      with_inserted(extents_of(axes_used(Use::kSliced)), axis, {element_count(block_)});
  const Array firsts = first_occurrences();
  Array totals = prim::cast(prim::reshape(read(source), flat), updates.dtype());
  prim::scatter(totals, {&firsts, 1}, axis, prim::reshape(updates, flat), combine);
  return prim::reshape(prim::gather(totals, {&firsts, 1}, axis), shape_);
}

// A scatter has whole axes on both sides of its indices, so every axis from the first that is not
// whole to the last gets an index. Those of integers and slices are broadcast, not stored.
void Selection::scatter(Array& target, const Array& updates, Combine combine) const {
  const auto is_whole = [&](int axis) {
    return uses_[axis] == Use::kSliced && extents_[axis] == source_[axis] &&
           region_.step[axis] == 1;
  };
  int begin = 0;
  int end = source_.size();
  while (is_whole(begin)) ++begin;
  while (is_whole(end - 1)) --end;

  Shape domain = block_;
  for (int axis = begin; axis < end; ++axis) {
    if (uses_[axis] == Use::kSliced) domain.push_back(extents_[axis]);
  }
  const std::vector<Array> gathered = block_indices();
  auto next_gathered = gathered.begin();
  int next_sliced = block_.size();
  std::vector<Array> indices;
  for (int axis = begin; axis < end; ++axis) {
    const bool is_gathered = uses_[axis] == Use::kGathered;
    const Array index = is_gathered ? *next_gathered++
                                    : progression(region_.start[axis], region_.step[axis],
                                                  extents_[axis], target.device());
    const int last_axis = uses_[axis] == Use::kSliced ? next_sliced++ : block_.size() - 1;
    Shape placed = uses_[axis] == Use::kDropped ? Shape() : index.shape();
    placed.resize(placed.size() + domain.size() - 1 - last_axis, 1);
    indices.push_back(prim::broadcast(prim::reshape(index, placed), domain));
  }

  const Shape without_new_axes =
      with_inserted(extents_of(axes_used(Use::kSliced)), sliced_before_block_, block_);
  const Array arranged = move_axes(prim::reshape(updates, without_new_axes), sliced_before_block_,
                                   block_.size(), begin);
  prim::scatter(target, indices, begin, arranged, combine);
  // A plan or WebGPU reports a bad index only to what depends on it, so a write of nothing has to.
  if (updates.size() > 0 || is_opaque(target.dtype())) return;
  for (const Array& index : gathered) {
    if (index.size() == 0) continue;
    const Array any = prim::reduce(Reduction::kMax, prim::ravel(index), {0});
    target = prim::select(prim::cast(any, bool_), target, target);
  }
}

const Array* Selection::array_in(const Index& index) {
  return index.kind_ == Index::Kind::kArray ? &index.array_ : nullptr;
}

std::string Selection::text_of(const Index& index) {
  if (index.kind_ == Index::Kind::kInteger) return std::to_string(index.integer_);
  if (index.kind_ == Index::Kind::kNewAxis) return "newaxis";
  if (index.kind_ == Index::Kind::kEllipsis) return "...";
  if (index.kind_ == Index::Kind::kArray) return "array";
  const auto text = [](std::optional<Int> bound) {
    return bound ? std::to_string(bound->value) : "";
  };
  const auto& [start, stop, step] = index.slice_;
  return message("{}:{}{}{}", text(start), text(stop), step ? ":" : "", text(step));
}

const Array* find_array(const IndexList& list, ArrayTest test) {
  for (const Index& index : list.indices) {
    const Array* array = Selection::array_in(index);
    if (array != nullptr && test(*array)) return array;
  }
  return nullptr;
}

void add_argument(CallRecord& call, const IndexList& list) {
  std::string text;
  for (const Index& index : list.indices) {
    text += (text.empty() ? "" : ", ") + Selection::text_of(index);
    if (const Array* array = Selection::array_in(index)) add_argument(call, *array);
  }
  add_text(call, "index", text);
}

}  // namespace weft::detail

#pragma once

#include <cstdint>
#include <optional>

#include "weft/array/types/shape.h"

namespace weft::detail {

// Where an array's elements lie in its buffer: element (i, j, ...) is number
// `offset + i * strides[0] + j * strides[1] + ...`. Strides may be negative or zero.
struct Layout {
  Layout() = default;
  // C order, from the start of the buffer.
  explicit Layout(const Shape& extents) : shape(extents), strides(extents) {
    int64_t stride = 1;
    for (int axis = shape.size() - 1; axis >= 0; --axis) {
      strides[axis] = stride;
      stride *= shape[axis];
    }
  }

  // Whether the elements follow each other in C order, at whatever offset.
  bool contiguous() const {
    int64_t stride = 1;
    for (int axis = shape.size() - 1; axis >= 0; --axis) {
      if (shape[axis] != 1 && strides[axis] != stride) return false;
      stride *= shape[axis];
    }
    return true;
  }

  // `target` must be a shape that this one broadcasts to.
  Layout broadcast_to(const Shape& target) const;

  // Axis `i` of the result is axis `order[i]` of this one.
  Layout transposed(const Dims& order) const;

  // `extents[i]` elements along each axis, from `start[i]`, `step[i]` apart.
  Layout sliced(const Dims& start, const Dims& step, const Shape& extents) const;

  // The same elements in the same order under another shape, if strides can express that.
  std::optional<Layout> reshaped(const Shape& target) const;

  // Axes [begin, end) alone, at offset zero.
  Layout axes(int begin, int end) const;

  // The same elements in the same order over as few axes as possible, and at least one.
  Layout collapsed() const;

  // The place in the buffer of the element that is number `index` in C order.
  int64_t locate(int64_t index) const {
    int64_t place = offset;
    for (int axis = shape.size() - 1; axis > 0; --axis) {
      place += index % shape[axis] * strides[axis];
      index /= shape[axis];
    }
    return shape.empty() ? place : place + index * strides[0];
  }

  friend bool operator==(const Layout& a, const Layout& b) = default;

  Shape shape;
  Dims strides;
  int64_t offset = 0;
};

// Whether a reshape only splits axes, or adds and drops axes of extent one. Every layout can
// express that.
bool only_splits_axes(const Shape& from, const Shape& to);

}  // namespace weft::detail

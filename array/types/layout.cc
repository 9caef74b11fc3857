#include "weft/array/types/layout.h"

namespace weft::detail {
namespace {

// Deals the axes of `runs` out to those of `target`, innermost first. Fails if an axis of `target`
// would have to span two of them.
std::optional<Layout> split_axes(const Layout& runs, const Shape& target) {
  Layout result(target);
  result.offset = runs.offset;
  int run = runs.shape.size();
  int64_t remaining = 1;
  int64_t stride = 0;
  for (int axis = target.size() - 1; axis >= 0; --axis) {
    if (target[axis] == 1) continue;
    while (remaining == 1) {
      remaining = runs.shape[--run];
      stride = runs.strides[run];
    }
    if (remaining % target[axis] != 0) return std::nullopt;
    result.strides[axis] = stride;
    remaining /= target[axis];
    stride *= target[axis];
  }
  return result;
}

}  // namespace

Layout Layout::broadcast_to(const Shape& target) const {
  Layout result;
  result.shape = target;
  result.offset = offset;
  result.strides.resize(target.size() - shape.size(), 0);
  for (int axis = 0; axis < shape.size(); ++axis) {
    result.strides.push_back(shape[axis] == 1 ? 0 : strides[axis]);
  }
  return result;
}

Layout Layout::transposed(const Dims& order) const {
  Layout result = *this;
  for (int axis = 0; axis < order.size(); ++axis) {
    result.shape[axis] = shape[order[axis]];
    result.strides[axis] = strides[order[axis]];
  }
  return result;
}

Layout Layout::sliced(const Dims& start, const Dims& step, const Shape& extents) const {
  if (element_count(extents) == 0) return Layout(extents);
  Layout result = *this;
  result.shape = extents;
  for (int axis = 0; axis < shape.size(); ++axis) {
    result.offset += start[axis] * strides[axis];
    // A step that is never taken may be large enough to overflow.
    if (extents[axis] > 1) result.strides[axis] *= step[axis];
  }
  return result;
}

std::optional<Layout> Layout::reshaped(const Shape& target) const {
  if (element_count(shape) == 0) return Layout(target);
  return split_axes(collapsed(), target);
}

Layout Layout::axes(int begin, int end) const {
  Layout result;
  for (int axis = begin; axis < end; ++axis) {
    result.shape.push_back(shape[axis]);
    result.strides.push_back(strides[axis]);
  }
  return result;
}

Layout Layout::collapsed() const {
  Layout result;
  result.offset = offset;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    if (!result.shape.empty() && result.strides.back() == strides[axis] * shape[axis]) {
      result.shape.back() *= shape[axis];
      result.strides.back() = strides[axis];
    } else {
      result.shape.push_back(shape[axis]);
      result.strides.push_back(strides[axis]);
    }
  }
  if (result.shape.empty()) {
    result.shape.push_back(1);
    result.strides.push_back(1);
  }
  return result;
}

bool only_splits_axes(const Shape& from, const Shape& to) {
  return element_count(from) == 0 || split_axes(Layout(from), to).has_value();
}

}  // namespace weft::detail

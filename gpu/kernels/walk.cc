#include "weft/gpu/kernels/walk.h"

#include <algorithm>
#include <bit>

namespace weft::detail::gpu {
namespace {

SmallVector<Parameter, 4> strides_along(Dispatch& dispatch, const Layouts& layouts, int axis) {
  SmallVector<Parameter, 4> strides;
  for (const Layout& layout : layouts) strides.push_back(dispatch.word(layout.strides[axis]));
  return strides;
}

SmallVector<int64_t, 16> inner_axes(const Shape& shape, const Layouts& layouts) {
  SmallVector<int64_t, 16> words;
  for (int axis = shape.size() - 1; axis > 0; --axis) {
    words.push_back(shape[axis]);
    for (const Layout& layout : layouts) words.push_back(layout.strides[axis]);
  }
  return words;
}

}  // namespace

int64_t highest_place(const Layout& layout) {
  int64_t place = layout.offset;
  for (int axis = 0; axis < layout.shape.size(); ++axis) {
    place += std::max<int64_t>((layout.shape[axis] - 1) * layout.strides[axis], 0);
  }
  return place;
}

void collapse(Shape& shape, Layouts& layouts) {
  int kept = 0;
  for (int axis = 0; axis < shape.size(); ++axis) {
    const int64_t extent = shape[axis];
    if (extent == 1) continue;
    const auto continues = [&](const Layout& layout) {
      return layout.strides[kept - 1] == layout.strides[axis] * extent;
    };
    if (kept > 0 && std::ranges::all_of(layouts, continues)) {
      shape[kept - 1] *= extent;
    } else {
      shape[kept++] = extent;
    }
    for (Layout& layout : layouts) layout.strides[kept - 1] = layout.strides[axis];
  }
  shape.resize(kept, 1);
  if (kept == 0) shape.push_back(1);
  for (Layout& layout : layouts) {
    layout.shape = shape;
    layout.strides.resize(shape.size(), 0);
    layout.offset = 0;
  }
}

struct Walk::Collapsed {
  Collapsed(Shape given_shape, Layouts given_layouts)
      : shape(std::move(given_shape)), layouts(std::move(given_layouts)) {
    Dispatch::check_count(element_count(shape));
    collapse(shape, layouts);
  }

  Shape shape;
  Layouts layouts;
};

Walk::Walk(Dispatch& dispatch, Shape shape, Layouts layouts)
    : Walk(dispatch, Collapsed(std::move(shape), std::move(layouts))) {}

Walk::Walk(Dispatch& dispatch, const Collapsed& space)
    : outermost_(strides_along(dispatch, space.layouts, 0)),
      table_size_(dispatch.word(int64_t{space.shape.size() - 1} * (space.layouts.size() + 1))),
      inner_axes_(dispatch.table(inner_axes(space.shape, space.layouts))) {}

Values Walk::operator[](Value index) const {
  const int count = outermost_.size();
  if (count == 0) return {};
  const Variable rest(index);
  std::vector<Variable> sums;
  sums.reserve(count);
  for (int i = 0; i < count; ++i) sums.emplace_back(0);
  for_range(0, table_size_, count + 1, [&](Value row) {
    const Value extent = inner_axes_[row];
    const Value above = rest / extent;
    const Value coordinate = rest - above * extent;
    for (int i = 0; i < count; ++i) sums[i] = sums[i] + coordinate * inner_axes_[row + (i + 1)];
    rest = above;
  });
  Values places;
  for (int i = 0; i < count; ++i) places.push_back(sums[i] + rest * outermost_[i]);
  return places;
}

QuadWalk::QuadWalk(Dispatch& dispatch, Shape shape, Layouts layouts, int64_t band)
    : QuadWalk(dispatch, std::move(shape), std::move(layouts), band, dispatch.capabilities().step) {
}

QuadWalk::QuadWalk(Dispatch& dispatch, Shape shape, Layouts layouts, int64_t band, int width)
    : QuadWalk(dispatch, Walk::Collapsed(std::move(shape), std::move(layouts)), band, width) {}

QuadWalk::QuadWalk(Dispatch& dispatch, const Walk::Collapsed& space, int64_t band, int width)
    : width_(dispatch.option(width)),
      steps_(ceil_divide(element_count(space.shape) / space.shape.back(), band) * band *
             ceil_divide(space.shape.back(), width_)),
      band_bits_(dispatch.word(std::countr_zero(static_cast<uint64_t>(band)))),
      length_(dispatch.word(space.shape.back())),
      strides_(strides_along(dispatch, space.layouts, space.shape.size() - 1)),
      rows_(dispatch, sub_shape(space.shape, 0, space.shape.size() - 1), space.layouts) {}

QuadWalk::Step QuadWalk::Step::from(const Values& starts) const {
  Step moved = *this;
  for (int i = 0; i < starts.size(); ++i) moved.places[i] = places[i] + starts[i];
  return moved;
}

QuadWalk::Step QuadWalk::operator[](Value step) const {
  const Value length = length_;
  const Value steps_in_row = (length + (width_ - 1)) / width_;
  const Value stack = step >> band_bits_;
  const Value band = stack / steps_in_row;
  const Value row = (band << band_bits_) + (step - (stack << band_bits_));
  const Value column = (stack - band * steps_in_row) * width_;
  Step result = {
      row * length + column, count_up_to(width_, length - column), rows_[row], {}, width_};
  for (int i = 0; i < strides_.size(); ++i) {
    result.strides.push_back(strides_[i]);
    result.places[i] = result.places[i] + column * result.strides[i];
  }
  return result;
}

}  // namespace weft::detail::gpu

#include "weft/gpu/kernels/picks.h"

namespace weft::detail::gpu {
namespace {

// `whole`, with `middle` in place of the `count` axes from `axis` on.
Dims spliced(const Dims& whole, int axis, int count, const Dims& middle) {
  Dims result = sub_shape(whole, 0, axis);
  result.append(middle);
  result.append(sub_shape(whole, axis + count, whole.size()));
  return result;
}

Layouts over_picks(Layouts layouts, const Pass& pass, const Layout& array, int axis) {
  const int indices = pass.results.size();
  const Dims unmoved(array.shape.size(), 0);
  for (Layout& layout : layouts) layout.strides = spliced(unmoved, axis, indices, layout.strides);
  layouts.emplace_back().strides =
      spliced(array.strides, axis, indices, Dims(pass.domain.size(), 0));
  return layouts;
}

}  // namespace

Picks::Picks(Dispatch& dispatch, const Pass& pass, const Layout& array, int axis, const Held& held)
    : shape_(spliced(array.shape, axis, pass.results.size(), pass.domain)),
      program_(dispatch, pass, held),
      walk_(dispatch, shape_, over_picks(program_.layouts(), pass, array, axis)) {
  for (int i = axis; i < axis + pass.results.size(); ++i) {
    const Parameter extent = dispatch.count(array.shape[i]);
    indexed_.push_back({extent, dispatch.word(array.strides[i])});
  }
}

Value Picks::operator[](Value index) const {
  const Values places = walk_[index];
  const Values indices = program_.at(places);
  Value place = places.back();
  for (int i = 0; i < indexed_.size(); ++i) {
    // An index that was computed from a bad value can be anything, and must still stay in bounds.
    const Value given = words_of(indices[i])[0];
    const Value extent = indexed_[i].extent;
    const Value from_start = lesser(lesser(given, given + extent), extent - 1);
    place = place + from_start * indexed_[i].stride;
  }
  return place;
}

}  // namespace weft::detail::gpu

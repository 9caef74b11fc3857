#include "weft/ops/manipulation/split.h"

#include <cstdint>

#include "weft/array/prim.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"

namespace weft {

using detail::message;
using detail::OpScope;
using detail::with_rank_at_least;
namespace prim = detail::prim;

namespace {

std::vector<Array> split_into(const Array& x, int64_t sections, int axis) {
  if (sections <= 0) {
    throw ValueError(message("the number of sections must be positive, got {}", sections));
  }
  const int64_t extent = x.shape()[axis];
  std::vector<Array> parts;
  parts.reserve(detail::checked_size({sections}, sizeof(Array)));
  for (int64_t i = 0, start = 0; i < sections; ++i) {
    const int64_t stop = start + extent / sections + (i < extent % sections ? 1 : 0);
    parts.push_back(prim::slice_axis(x, axis, start, stop));
    start = stop;
  }
  return parts;
}

// The cuts are bounds of Python slices, so they may be negative, out of range or out of order.
std::vector<Array> split_at(const Array& x, Shape cuts, int axis) {
  const int64_t extent = x.shape()[axis];
  cuts.push_back(extent);
  std::vector<Array> parts;
  parts.reserve(cuts.size());
  int64_t start = 0;
  for (const int64_t cut : cuts) {
    const int64_t stop = std::clamp<int64_t>(cut < 0 ? cut + extent : cut, 0, extent);
    parts.push_back(prim::slice_axis(x, axis, start, std::max(start, stop)));
    start = stop;
  }
  return parts;
}

}  // namespace

void detail::check_unpacked_count(size_t given, size_t expected) {
  const OpScope scope("unpack");
  if (given != expected) throw ValueError(message("expected {} arrays, got {}", expected, given));
}

std::vector<Array> split(const ArrayLike& ary, const Ints& indices_or_sections, Int axis) {
  const auto scope = scope_of::split(ary, indices_or_sections, axis);
  const Array x = ary.array();
  const int64_t sections = indices_or_sections.is_scalar() ? indices_or_sections.values()[0] : 1;
  if (sections > 0 && x.shape(axis) % sections != 0) {
    throw ShapeError(message("axis {} of shape {} does not divide into {} equal sections",
                             axis.value, x.shape(), sections));
  }
  return array_split(x, indices_or_sections, axis);
}

std::vector<Array> array_split(const ArrayLike& ary, const Ints& indices_or_sections, Int axis) {
  const auto scope = scope_of::array_split(ary, indices_or_sections, axis);
  const Array x = ary.array();
  const int dim = detail::normalize_axis(axis, x.ndim());
  const Shape& values = indices_or_sections.values();
  return indices_or_sections.is_scalar() ? split_into(x, values[0], dim) : split_at(x, values, dim);
}

std::vector<Array> hsplit(const ArrayLike& ary, const Ints& indices_or_sections) {
  const auto scope = scope_of::hsplit(ary, indices_or_sections);
  const Array x = with_rank_at_least(ary, 1);
  return split(x, indices_or_sections, x.ndim() == 1 ? 0 : 1);
}

std::vector<Array> vsplit(const ArrayLike& ary, const Ints& indices_or_sections) {
  const auto scope = scope_of::vsplit(ary, indices_or_sections);
  return split(with_rank_at_least(ary, 2), indices_or_sections, 0);
}

std::vector<Array> dsplit(const ArrayLike& ary, const Ints& indices_or_sections) {
  const auto scope = scope_of::dsplit(ary, indices_or_sections);
  return split(with_rank_at_least(ary, 3), indices_or_sections, 2);
}

std::vector<Array> unstack(const ArrayLike& x, const UnstackOptions& options) {
  const auto scope = scope_of::unstack(x, options);
  const Array all = with_rank_at_least(x, 1);
  const int axis = detail::normalize_axis(options.axis, all.ndim());
  if (all.shape()[axis] == 0) return {};
  std::vector<Array> slices = split_into(all, all.shape()[axis], axis);
  for (Array& one : slices) one = prim::drop_axes(one, {axis});
  return slices;
}

}  // namespace weft

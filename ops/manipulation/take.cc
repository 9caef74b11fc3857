#include "weft/ops/manipulation/take.h"

#include <cstdint>
#include <span>

#include "weft/array/prim.h"
#include "weft/ops/common/confine.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"

namespace weft {

using detail::confine;
using detail::message;
using detail::RangeCheck;
using detail::ScalarOp;
namespace prim = detail::prim;

namespace {

// Picks among `choices`, whose numbers start at `first`, by halving them.
Array pick(const Array& index, std::span<const Array> choices, int64_t first) {
  if (choices.size() == 1) return prim::detach(choices[0]);
  const int64_t half = std::ssize(choices) / 2;
  return prim::select(index < first + half, pick(index, choices.first(half), first),
                      pick(index, choices.subspan(half), first + half));
}

}  // namespace

Array take(const ArrayLike& a, const ArrayLike& indices, std::optional<Int> axis,
           std::string_view mode) {
  const auto scope = scope_of::take(a, indices, axis, mode);
  const auto [x, dim] = detail::along(a, axis);
  const int64_t extent = x.shape()[dim];
  Array index = detail::as_int64(indices);
  if (mode != "raise") index = confine(index, extent, mode);
  // As in NumPy, no index is wrong where an earlier axis leaves nothing to take from.
  if (!detail::sub_shape(x.shape(), 0, dim).contains(0)) {
    if (extent == 0 && index.size() > 0) {
      throw IndexError(message("cannot take from the empty axis {} of shape {}", dim, x.shape()));
    }
    if (mode == "raise") index = prim::check_index(index, dim, extent);
  }
  return prim::gather(x, {&index, 1}, dim);
}

Array take_along_axis(const ArrayLike& arr, const ArrayLike& indices, std::optional<Int> axis) {
  const auto scope = scope_of::take_along_axis(arr, indices, axis);
  const Array x = axis ? arr.array() : prim::ravel(arr.array());
  const int dim = detail::normalize_axis(axis.value_or(0), x.ndim());
  return prim::gather(x, detail::line_indices(x.shape(), indices.array(), dim), 0);
}

Array choose(const ArrayLike& a, const Arrays& choices, std::string_view mode) {
  const auto scope = scope_of::choose(a, choices, mode);
  const int64_t count = std::ssize(choices.items());
  if (count == 0) throw ValueError("need at least one choice");
  const Array given = detail::as_int64(a);
  const Array index = mode == "raise"
                          ? prim::check_range(given, {0, count - 1, RangeCheck::Kind::kValueError,
                                                      "invalid entry {value} among {size} choices"})
                          : confine(given, count, mode);
  detail::Promotion promotion;
  for (const ArrayLike& choice : choices.items()) prim::include(promotion, choice);
  std::vector<Array> candidates;
  for (const ArrayLike& choice : choices.items()) {
    candidates.push_back(choice.array(promotion.result()));
  }
  // A lone choice must still broadcast with the index, and depend on its check.
  if (count == 1) candidates.push_back(candidates[0]);
  return pick(index, candidates, 0);
}

std::vector<Array> unravel_index(const ArrayLike& indices, const Ints& shape) {
  const auto scope = scope_of::unravel_index(indices, shape);
  const Shape& extents = shape.values();
  const int64_t size = detail::checked_size(extents, 1);
  // With no axes there is no result to carry a late error, so a number is checked on the host.
  const bool on_host = extents.empty() && indices.if_scalar() != nullptr;
  Array rest = on_host ? detail::host_argument(indices) : indices.array();
  detail::check_same_kind(rest.dtype(), int64);
  if (extents.empty() && rest.ndim() > 0) {
    throw ValueError(message("shape () takes one index, got indices of shape {}", rest.shape()));
  }
  rest = prim::check_range(rest, {0, size - 1, RangeCheck::Kind::kValueError,
                                  "index {value} is out of bounds for array with size {size}"});
  std::vector<Array> coordinates(extents.size());
  for (int axis = extents.size() - 1; axis > 0; --axis) {
    const Array quotient = prim::map(ScalarOp::kFloorDivide, rest, extents[axis]);
    coordinates[axis] = rest - quotient * extents[axis];
    rest = quotient;
  }
  if (extents.empty()) {
    eval(rest);  // With no result to read, a bad index has to come out now.
  } else {
    coordinates[0] = rest;
  }
  return coordinates;
}

}  // namespace weft

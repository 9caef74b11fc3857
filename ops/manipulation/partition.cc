#include "weft/ops/manipulation/partition.h"

#include <algorithm>
#include <cmath>

#include "weft/array/prim.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"

namespace weft {

using detail::Dims;
using detail::message;
namespace prim = detail::prim;

namespace {

// With fewer elements in a block, finding its maximum saves too little.
constexpr int64_t kShortestBlock = 8;

// From the front, ascending and distinct.
Dims places_of(const Ints& kth, const detail::Along& line) {
  const int64_t extent = line.array.shape()[line.axis];
  Dims places;
  if (line.array.size() == 0) return places;
  for (const int64_t k : kth.values()) {
    if (k < -extent || k >= extent) {
      throw ValueError(message("kth {} is out of bounds for an axis of size {}", k, extent));
    }
    places.push_back(k < 0 ? k + extent : k);
  }
  std::sort(places.begin(), places.end());
  places.resize(static_cast<int>(std::unique(places.begin(), places.end()) - places.begin()), 0);
  return places;
}

// The positions of the `k` largest elements along the last axis, ascending. `k` is positive.
Array find_largest(const Array& x, int64_t k) {
  const int last = x.ndim() - 1;
  const int64_t n = x.shape()[last];
  const auto length =
      static_cast<int64_t>(std::sqrt(static_cast<double>(n) / static_cast<double>(k)));
  if (length < kShortestBlock) {
    // A tie goes to the later element, so the rows are reversed.
    const Array order = prim::argpartition(prim::flip_axis(x, last), last, {n - k});
    return prim::sort(n - 1 - prim::slice_axis(order, last, n - k, n), last);
  }
  // They all lie in the `k` blocks with the largest maxima, or past the last whole block.
  const Shape rows = detail::sub_shape(x.shape(), 0, last);
  const auto shaped = [&](const Shape& tail) {
    Shape shape = rows;
    shape.append(tail);
    return shape;
  };
  const int64_t covered = n - n % length;
  const Array blocks =
      prim::reshape(prim::slice_axis(x, last, 0, covered), shaped({n / length, length}));
  const Array chosen = find_largest(prim::reduce(detail::Reduction::kMax, blocks, {last + 1}), k);
  const Array within =
      prim::insert_axis(chosen, last + 1) * length + prim::iota(length, x.device());
  const Array parts[] = {
      prim::reshape(within, shaped({k * length})),
      prim::broadcast(covered + prim::iota(n - covered, x.device()), shaped({n - covered}))};
  const Array candidates = prim::concatenate(parts, last);
  return prim::take_along(candidates, find_largest(prim::take_along(x, candidates, last), k), last);
}

}  // namespace

Array partition(const ArrayLike& a, const Ints& kth, std::optional<Int> axis) {
  const auto scope = scope_of::partition(a, kth, axis);
  const Array x = axis ? a.array() : prim::ravel(a.array());
  const int dim = detail::normalize_axis(axis.value_or(0), x.ndim());
  return prim::partition(x, dim, places_of(kth, {x, dim}));
}

Array argpartition(const ArrayLike& a, const Ints& kth, std::optional<Int> axis) {
  const auto scope = scope_of::argpartition(a, kth, axis);
  const detail::Along line = detail::along(prim::unrounded(a), axis);
  return prim::argpartition(line.array, line.axis, places_of(kth, line));
}

TopKResult top_k(const ArrayLike& x, Int k, Int axis) {
  const auto scope = scope_of::top_k(x, k, axis);
  const Array given = prim::unrounded(x);
  const int dim = detail::normalize_axis(axis, given.ndim());
  const int last = given.ndim() - 1;
  const Array rows = prim::move_axis(given, dim, last);
  if (k < 0 || k > rows.shape()[last]) {
    throw ValueError(message("k must be from 0 to {}, got {}", rows.shape()[last], k.value));
  }
  const Array keys =
      prim::is_string(rows.dtype()) ? prim::rank_strings(rows) : prim::stop_gradient(rows);
  // Reversed before and after a stable sort, equal elements keep their order.
  const Array found = k == 0 ? prim::argsort(prim::slice_axis(keys, last, 0, 0), last)
                             : prim::flip_axis(find_largest(keys, k), last);
  const Array order =
      prim::flip_axis(prim::argsort(prim::take_along(keys, found, last), last), last);
  const Array indices = prim::take_along(found, order, last);
  return {prim::round_for(x, prim::move_axis(prim::take_along(rows, indices, last), last, dim)),
          prim::move_axis(indices, last, dim)};
}

}  // namespace weft

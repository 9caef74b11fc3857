#include "weft/ops/manipulation/unique.h"

#include <cstdint>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/manipulation/generated/scopes.h"
#include "weft/ops/manipulation/join.h"

namespace weft {

using detail::Reduction;
namespace prim = detail::prim;

namespace {

// `positions` are known to be in range.
Array pick(const Array& x, const Array& positions, int axis = 0) {
  return prim::gather(x, {&positions, 1}, axis);
}

Array differ(const Array& before, const Array& after) { return before != after; }

// NaN sorts last, so only another NaN can follow one.
Array differ_unless_nan(const Array& before, const Array& after) {
  return (before != after) & (before == before);  // NOLINT(misc-redundant-expression)
}

Array rows_differ(const Array& before, const Array& after) {
  return prim::reduce(Reduction::kSum, before != after, {1});
}

// Marks the first entry of each run of equal ones, along the first axis.
Array run_heads(const Array& sorted, Array (*compare)(const Array&, const Array&) = differ) {
  const int64_t n = sorted.shape()[0];
  const Array first = prim::constant(true, bool_, sorted.device());
  if (n == 0) return prim::broadcast(first, {0});
  return append(first, compare(sorted(slice(n - 1)), sorted(slice(1, n))));
}

Array run_starts(const Array& heads) { return prim::nonzero(heads)[0]; }

Array run_lengths(const Array& starts, int64_t total) {
  return concatenate({starts, total}, none)(slice(1, none)) - starts;
}

// The number of the run that each element falls in, once `order` has sorted it.
Array run_numbers(const Array& heads, const Array& order) {
  const Array numbers = prim::scan(Reduction::kSum, prim::cast(heads, int64), 0) - 1;
  Array unsorted = prim::broadcast(prim::constant(0, int64, order.device()), order.shape());
  prim::scatter(unsorted, {&order, 1}, 0, numbers, detail::Combine::kSet);
  return unsorted;
}

Array unique_slices(const Array& x, int axis) {
  const Array slices = prim::move_axis(x, axis, 0);
  const int64_t width = detail::element_count(detail::sub_shape(slices.shape(), 1, x.ndim()));
  const Array rows = prim::reshape(slices, {slices.shape()[0], width});
  Array order = prim::iota(rows.shape()[0], x.device());
  if (width > 0 && order.size() > 1) {
    const Array keys = prim::flip_axis(rows.T(), 0);
    order = prim::lexsort(std::vector<Array>(keys.begin(), keys.end()), 0);
  }
  return pick(x, prim::compress(order, run_heads(pick(rows, order), rows_differ)), axis);
}

}  // namespace

Array unique(const ArrayLike& ar, const UniqueOptions& options) {
  const auto scope = scope_of::unique(ar, options);
  const Array x = options.axis ? prim::unrounded(ar) : prim::ravel(prim::unrounded(ar));
  const int axis = detail::normalize_axis(options.axis.value_or(0), x.ndim());
  if (x.ndim() > 1) return prim::round_for(ar, unique_slices(x, axis));
  const Array sorted = prim::sort(x, 0);
  const Array heads = run_heads(sorted, options.equal_nan ? differ_unless_nan : differ);
  return prim::round_for(ar, prim::compress(sorted, heads));
}

Array unique_values(const ArrayLike& x) {
  const auto scope = scope_of::unique_values(x);
  return unique(x, {.equal_nan = false});
}

UniqueCountsResult unique_counts(const ArrayLike& x) {
  const auto scope = scope_of::unique_counts(x);
  const Array sorted = prim::sort(prim::ravel(prim::unrounded(x)), 0);
  const Array starts = run_starts(run_heads(sorted));
  return {prim::round_for(x, pick(sorted, starts)), run_lengths(starts, sorted.size())};
}

UniqueInverseResult unique_inverse(const ArrayLike& x) {
  const auto scope = scope_of::unique_inverse(x);
  const UniqueAllResult all = unique_all(x);
  return {all.values, all.inverse_indices};
}

UniqueAllResult unique_all(const ArrayLike& x) {
  const auto scope = scope_of::unique_all(x);
  const Array given = prim::unrounded(x);
  const Array flat = prim::ravel(given);
  const Array order = prim::argsort(flat, 0);
  const Array sorted = pick(flat, order);
  const Array heads = run_heads(sorted);
  const Array starts = run_starts(heads);
  return {.values = prim::round_for(x, pick(sorted, starts)),
          .indices = pick(order, starts),
          .inverse_indices = prim::reshape(run_numbers(heads, order), given.shape()),
          .counts = run_lengths(starts, flat.size())};
}

}  // namespace weft

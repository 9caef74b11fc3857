#include "weft/ops/manipulation/sets.h"

#include "weft/array/prim.h"
#include "weft/ops/manipulation/generated/scopes.h"
#include "weft/ops/manipulation/unique.h"

namespace weft {

namespace prim = detail::prim;

namespace {

Array as_set(const Array& x, bool assume_unique) {
  return assume_unique ? prim::ravel(x) : unique(x);
}

Array joined(const Array& a, const Array& b) {
  const Array parts[] = {prim::ravel(a), prim::ravel(b)};
  return prim::concatenate(parts, 0);
}

// Two sets in one sorted vector, so that an element of both comes twice in a row.
Array merged(const prim::CommonType& type, const ArrayLike& ar1, const ArrayLike& ar2,
             bool assume_unique) {
  return prim::sort(
      joined(as_set(type.operand(ar1), assume_unique), as_set(type.operand(ar2), assume_unique)),
      0);
}

Array but_first(const Array& x) { return x(slice(1, none)); }
Array but_last(const Array& x) { return x(slice(-1)); }

Array equals_next(const Array& sorted) { return but_last(sorted) == but_first(sorted); }

}  // namespace

Array union1d(const ArrayLike& ar1, const ArrayLike& ar2) {
  const auto scope = scope_of::union1d(ar1, ar2);
  const prim::CommonType type(Arrays{ar1, ar2});
  return type.round(unique(joined(type.operand(ar1), type.operand(ar2))));
}

Array intersect1d(const ArrayLike& ar1, const ArrayLike& ar2, bool assume_unique) {
  const auto scope = scope_of::intersect1d(ar1, ar2, assume_unique);
  const prim::CommonType type(Arrays{ar1, ar2});
  const Array all = merged(type, ar1, ar2, assume_unique);
  return type.round(prim::compress(but_last(all), equals_next(all)));
}

IntersectionResult intersect1d_with_indices(const ArrayLike& ar1, const ArrayLike& ar2,
                                            bool assume_unique) {
  const auto scope = scope_of::intersect1d_with_indices(ar1, ar2, assume_unique);
  const prim::CommonType type(Arrays{ar1, ar2});
  const UniqueAllResult a = unique_all(type.operand(ar1));
  const UniqueAllResult b = unique_all(type.operand(ar2));
  const Array values = joined(a.values, b.values);
  const Array order = prim::argsort(values, 0);
  const Array is_shared = equals_next(values(order));
  const Array in_a = prim::compress(but_last(order), is_shared);
  const Array in_b = prim::compress(but_first(order), is_shared) - a.values.size();
  return {type.round(a.values(in_a)), a.indices(in_a), b.indices(in_b)};
}

Array setxor1d(const ArrayLike& ar1, const ArrayLike& ar2, bool assume_unique) {
  const auto scope = scope_of::setxor1d(ar1, ar2, assume_unique);
  const prim::CommonType type(Arrays{ar1, ar2});
  const Array all = merged(type, ar1, ar2, assume_unique);
  if (all.size() == 0) return type.round(all);
  const Array no = prim::constant(false, bool_, all.device());
  const Array repeats = equals_next(all);
  return type.round(prim::compress(all, ~(joined(no, repeats) | joined(repeats, no))));
}

Array setdiff1d(const ArrayLike& ar1, const ArrayLike& ar2, bool assume_unique) {
  const auto scope = scope_of::setdiff1d(ar1, ar2, assume_unique);
  // A list keeps its digits beside a float64 array, and so does the result until it is rounded.
  const prim::CommonType type(Arrays{ar1, ar2});
  const DType working = type.working();
  const DType dtype =
      (type.result() == float64 ? prim::as_array(ar1, float64) : ar1.array()).dtype();
  const Array kept = as_set(
      working == float64 ? prim::as_array(ar1, working) : prim::unrounded(ar1), assume_unique);
  const auto [x, others] = prim::comparable(kept, prim::as_array(ar2, working));
  if (others.size() == 0) return prim::cast(prim::detach(kept), dtype);
  const Array sorted = prim::sort(prim::ravel(others), 0);
  // Without the last element, the search cannot run off the end.
  const Array nearest =
      prim::take_along(sorted, prim::search_sorted(but_last(sorted), x, /*right=*/false), 0);
  return prim::cast(prim::compress(kept, nearest != x), dtype);
}

}  // namespace weft

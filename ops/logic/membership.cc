#include "weft/ops/logic/membership.h"

#include <array>

#include "weft/array/prim.h"
#include "weft/ops/logic/generated/scopes.h"

namespace weft {

using detail::is_integer;
using detail::Reduction;
using detail::ScalarOp;
namespace prim = detail::prim;

namespace {

// Up to this many members, comparing with each in one fused pass beats a search.
constexpr int64_t kFewMembers = 16;
// The size of a table, which is a byte for each slot, over that of the two inputs.
constexpr int64_t kSlotsPerElement = 4;

Array compare_with_each(const Array& x, const Array& members) {
  Array found = full(x.shape(), prim::constant(false, bool_, x.device()));
  for (int64_t i = 0; i < members.size(); ++i) found = found | (x == members(i));
  return found;
}

// For each of `x`, the member that equals it if any does.
Array candidates(const Array& x, const Array& members) {
  const Array sorted = prim::sort(members, 0);
  // Without the last member, the search cannot run off the end.
  const Array place = prim::search_sorted(sorted(slice(-1)), x, /*right=*/false);
  return prim::gather(sorted, {&place, 1}, 0);
}

// Integers of one dtype. Members that lie close together are marked in a table, and others are
// searched. Choosing here would read values, so both run, and the one that does not apply is given
// a single value throughout, which costs little.
Array look_up(const Array& x, const Array& members) {
  const int64_t size = detail::checked_multiply(x.size() + members.size(), kSlotsPerElement);
  const Array lowest = prim::reduce(Reduction::kMin, members, {0});
  const auto offset = [&](const Array& v) {
    return prim::cast(v, uint64) - prim::cast(lowest, uint64);
  };
  const Array fits = offset(prim::reduce(Reduction::kMax, members, {0})) < size;
  // One more slot stands for all that lies outside the table.
  const auto slot = [&](const Array& v) {
    return prim::cast(prim::select(fits, prim::map(ScalarOp::kMinimum, offset(v), size), 0), int64);
  };
  const auto sought = [&](const Array& v) { return prim::select(fits, lowest, v); };

  Array table = full(size + 1, prim::constant(false, bool_, x.device()));
  prim::scatter(table, std::array{slot(members)}, 0, fits, detail::Combine::kSet);
  return prim::select(fits, prim::gather(table, std::array{slot(x)}, 0),
                      candidates(sought(x), sought(members)) == x);
}

Array contains(const Array& members, const Array& x) {
  if (members.size() <= kFewMembers) return compare_with_each(x, members);
  if (!is_integer(x.dtype()) || !is_integer(members.dtype())) return candidates(x, members) == x;
  // Two integer dtypes may share only a float, which would blur them. Keys wrap instead.
  const Array keys = prim::cast(x, members.dtype());
  return look_up(keys, members) & (keys == x);
}

}  // namespace

Array isin(const ArrayLike& element, const ArrayLike& test_elements, const IsinOptions& options) {
  const auto scope = scope_of::isin(element, test_elements, options);
  const auto [x, members] = prim::comparable(element, test_elements);
  const Array found = contains(prim::ravel(members), x);
  return options.invert ? ~found : found;
}

Array in1d(const ArrayLike& ar1, const ArrayLike& ar2, const IsinOptions& options) {
  const auto scope = scope_of::in1d(ar1, ar2, options);
  return prim::ravel(isin(ar1, ar2, options));
}

}  // namespace weft

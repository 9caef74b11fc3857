#include "weft/ops/logic/membership.h"

#include "weft/array/prim.h"
#include "weft/ops/common/literal.h"

namespace weft {

using detail::OpScope;
namespace prim = detail::prim;

namespace {

// Up to this many members, comparing with each in one fused pass beats a search.
constexpr int64_t kFewMembers = 16;

Array compare_with_each(const Array& x, const Array& members) {
  Array found = full(x.shape(), prim::constant(false, bool_, x.device()));
  for (int64_t i = 0; i < members.size(); ++i) found = found | (x == members(i));
  return found;
}

Array search(const Array& x, const Array& members) {
  const Array sorted = prim::sort(members, 0);
  // Two integer dtypes may share only a float, which would blur them. A key that wraps instead
  // finds a candidate that the exact comparison refuses.
  const bool integers = detail::is_integer(x.dtype()) && detail::is_integer(members.dtype());
  const Array keys = integers ? prim::cast(x, members.dtype()) : x;
  // Without the last member, the search cannot run off the end.
  const Array place = prim::search_sorted(sorted(slice(-1)), keys, /*right=*/false);
  return prim::gather(sorted, {&place, 1}, 0) == x;
}

}  // namespace

Array isin(const ArrayLike& element, const ArrayLike& test_elements, const IsinOptions& options) {
  const OpScope scope("isin");
  const Array x = detail::literal_beside(test_elements, element);
  const Array members = prim::ravel(detail::literal_beside(x, test_elements));
  const Array found =
      members.size() <= kFewMembers ? compare_with_each(x, members) : search(x, members);
  return options.invert ? ~found : found;
}

Array in1d(const ArrayLike& ar1, const ArrayLike& ar2, const IsinOptions& options) {
  const OpScope scope("in1d");
  return prim::ravel(isin(ar1, ar2, options));
}

}  // namespace weft

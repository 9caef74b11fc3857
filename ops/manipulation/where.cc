#include "weft/ops/manipulation/where.h"

#include <cstddef>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"
#include "weft/ops/manipulation/join.h"

namespace weft {

using detail::CallScope;
using detail::message;
namespace prim = detail::prim;

namespace {

Array as_mask(const ArrayLike& condition) {
  return condition.if_array() != nullptr ? condition.array(bool_)
                                         : detail::host_argument(condition, bool_);
}

Array kept_slices(const Array& mask, const detail::Along& from) {
  const auto& [x, axis] = from;
  if (mask.ndim() != 1) {
    throw ShapeError(message("condition must be a vector, got shape {}", mask.shape()));
  }
  if (mask.shape() == x.shape() && mask.device() == x.device()) return prim::compress(x, mask);
  const Array kept =
      prim::check_index(prim::nonzero(mask)[0], axis, x.shape()[axis]).to(x.device());
  return prim::gather(x, {&kept, 1}, axis);
}

}  // namespace

Array where(const ArrayLike& condition, const ArrayLike& x, const ArrayLike& y) {
  const auto scope = scope_of::where(condition, x, y);
  return prim::select(condition, x, y);
}

std::vector<Array> where(const ArrayLike& condition) {
  const CallScope scope("where", condition);
  return nonzero(condition);
}

Array select(const Arrays& condlist, const Arrays& choicelist, const ArrayLike& default_) {
  const auto scope = scope_of::select(condlist, choicelist, default_);
  const std::vector<Array> conditions = condlist.arrays();
  const std::vector<ArrayLike>& choices = choicelist.items();
  if (conditions.empty() || conditions.size() != choices.size()) {
    throw ValueError(message("need one choice for each of one or more conditions, got {} for {}",
                             choices.size(), conditions.size()));
  }
  detail::Promotion promotion;
  for (const ArrayLike& choice : choices) prim::include(promotion, choice);
  const DType dtype = prim::include(promotion, default_).result();
  Array result = default_.array(dtype);
  for (size_t i = conditions.size(); i-- > 0;) {
    if (conditions[i].dtype() != bool_) {
      throw DTypeError(message("condition {} must be bool, got {}", i, conditions[i].dtype()));
    }
    result = prim::select(conditions[i], choices[i].array(dtype), result);
  }
  return result;
}

std::vector<Array> nonzero(const ArrayLike& a) {
  const auto scope = scope_of::nonzero(a);
  const Array mask = a.array(bool_);
  if (mask.ndim() == 0) throw ShapeError("a 0-d array has no coordinates; call atleast_1d first");
  return prim::nonzero(mask);
}

Array flatnonzero(const ArrayLike& a) {
  const auto scope = scope_of::flatnonzero(a);
  return prim::nonzero(prim::ravel(a.array(bool_)))[0];
}

Array argwhere(const ArrayLike& a) {
  const auto scope = scope_of::argwhere(a);
  const Array mask = a.array(bool_);
  if (mask.ndim() > 0) return column_stack(prim::nonzero(mask));
  return prim::slice_axis(column_stack({flatnonzero(mask)}), 1, 0, 0);
}

Array compress(const ArrayLike& condition, const ArrayLike& a, std::optional<Int> axis) {
  const auto scope = scope_of::compress(condition, a, axis);
  return kept_slices(as_mask(condition), detail::along(a, axis));
}

Array extract(const ArrayLike& condition, const ArrayLike& arr) {
  const auto scope = scope_of::extract(condition, arr);
  return kept_slices(prim::ravel(as_mask(condition)), detail::along(arr, none));
}

}  // namespace weft

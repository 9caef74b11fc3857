#include "weft/ops/manipulation/put.h"

#include <algorithm>

#include "weft/array/prim.h"
#include "weft/ops/common/confine.h"
#include "weft/ops/common/main_diagonal.h"
#include "weft/ops/common/require.h"
#include "weft/ops/manipulation/arguments.h"
#include "weft/ops/manipulation/generated/scopes.h"
#include "weft/ops/manipulation/repeat.h"

namespace weft {

using detail::message;
namespace prim = detail::prim;

namespace {

Array repeated(const Array& values, int64_t count) {
  return values.size() == 1 ? prim::broadcast(prim::ravel(values), {count}) : resize(values, count);
}

Array flat_mask(const ArrayLike& mask, const Array& x) {
  const Array flags = mask.array(bool_);
  if (flags.size() != x.size()) {
    throw ShapeError(message("a mask of shape {} and an array of shape {} differ in size",
                             flags.shape(), x.shape()));
  }
  return prim::ravel(flags);
}

}  // namespace

Array put(const ArrayLike& a, const ArrayLike& ind, const ArrayLike& v, std::string_view mode) {
  const auto scope = scope_of::put(a, ind, v, mode);
  const Shape shape = prim::shape_of(a);
  Array flat = prim::ravel(a.array());
  const Array given = prim::ravel(detail::as_int64(ind));
  if (flat.size() == 0 && given.size() > 0) throw IndexError("cannot put into an empty array");
  const Array values = v.array(flat.dtype());
  if (values.size() == 0) return prim::detach(prim::reshape(flat, shape));
  const Array index = mode == "raise" ? prim::check_index(given, 0, flat.size())
                                      : detail::confine(given, flat.size(), mode);
  prim::scatter(flat, {&index, 1}, 0, repeated(values, index.size()), detail::Combine::kSet);
  return prim::reshape(flat, shape);
}

Array put_along_axis(const ArrayLike& arr, const ArrayLike& indices, const ArrayLike& values,
                     std::optional<Int> axis) {
  const auto scope = scope_of::put_along_axis(arr, indices, values, axis);
  Array x = axis ? arr.array() : prim::ravel(arr.array());
  const int dim = detail::normalize_axis(axis.value_or(0), x.ndim());
  prim::scatter(x, detail::line_indices(x.shape(), indices.array(), dim), 0,
                values.array(x.dtype()), detail::Combine::kSet);
  return prim::reshape(x, prim::shape_of(arr));
}

Array putmask(const ArrayLike& a, const ArrayLike& mask, const ArrayLike& values) {
  const auto scope = scope_of::putmask(a, mask, values);
  const Array x = a.array();
  const Array flags = flat_mask(mask, x);
  const Array given = values.array(x.dtype());
  if (given.size() == 0) return prim::detach(x);
  return prim::reshape(prim::select(flags, repeated(given, x.size()), prim::ravel(x)), x.shape());
}

Array place(const ArrayLike& arr, const ArrayLike& mask, const ArrayLike& vals) {
  const auto scope = scope_of::place(arr, mask, vals);
  const Array x = arr.array();
  const Array flags = flat_mask(mask, x);
  const Array given = prim::ravel(vals.array(x.dtype()));
  if (given.size() == 0) {
    return prim::reshape(detail::require(~flags, "there are no values to place", prim::ravel(x)),
                         x.shape());
  }
  // Before the first true element this is -1, which is the last value, and is not used.
  const Array turn = prim::scan(detail::Reduction::kSum, prim::cast(flags, int64), 0) - 1;
  const Array chosen =
      prim::take_along(given, given.size() < x.size() ? turn % given.size() : turn, 0);
  return prim::reshape(prim::select(flags, chosen, prim::ravel(x)), x.shape());
}

Array fill_diagonal(const ArrayLike& a, const ArrayLike& val, bool wrap) {
  const auto scope = scope_of::fill_diagonal(a, val, wrap);
  const Shape shape = prim::shape_of(a);
  if (shape.size() != 2) detail::check_has_main_diagonal(shape);
  Array flat = prim::ravel(a.array());
  const Array values = val.array(flat.dtype());
  if (flat.size() == 0 || values.size() == 0) return prim::detach(prim::reshape(flat, shape));
  // The sum of the strides.
  int64_t step = 0;
  for (const int64_t extent : shape) step = step * extent + 1;
  const int64_t count =
      wrap ? detail::ceil_divide(flat.size(), step) : std::min(shape[0], shape[1]);
  prim::update_slice(flat, {.start = {0}, .step = {step}}, repeated(values, count));
  return prim::reshape(flat, shape);
}

}  // namespace weft

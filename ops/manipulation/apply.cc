#include "weft/ops/manipulation/apply.h"

#include <cstddef>
#include <cstdint>

#include "weft/array/prim.h"
#include "weft/array/prim/elementwise.h"
#include "weft/ops/manipulation/join.h"

namespace weft {

using detail::Attribute;
using detail::CallScope;
using detail::message;
using detail::OpScope;
using detail::sub_shape;
namespace prim = detail::prim;

namespace {

ArrayLike call_back(const auto& function, const auto&... arguments) {
  const OpScope::Suspension users_own_calls;
  return function(arguments...);
}

// As a mask does in an index, a condition covers the leading axes of `shape`.
Array as_mask(const ArrayLike& condition, const Shape& shape) {
  const Array mask = condition.array(bool_);
  if (mask.ndim() > shape.size() || mask.shape() != sub_shape(shape, 0, mask.ndim())) {
    throw IndexError(message("a condition of shape {} does not match an array of shape {}",
                             mask.shape(), shape));
  }
  return mask;
}

// While a function is traced, which elements a mask picks is not known. So `piece` gets them all,
// and it must make no difference that there are others.
Array piece_of_all(const Array& x, int mask_ndim, const Piece& piece) {
  const detail::InliningScope every_operation_is_compared;
  Shape shape = sub_shape(x.shape(), mask_ndim, x.ndim());
  shape.insert_at(0, detail::element_count(sub_shape(x.shape(), 0, mask_ndim)));
  const auto call_on = [&](const Array& rows) {
    const Array result = call_back(piece, rows).array(x.dtype());
    return prim::TracedCall{rows, prim::broadcast(result, rows.shape())};
  };
  const prim::TracedCall call = call_on(prim::reshape(x, shape));
  const auto is_elementwise = [&] {
    const Array rows[] = {call.argument, prim::slice_axis(call.argument, 0, 0, 1)};
    try {
      return prim::is_elementwise(call, call_on(prim::concatenate(rows, 0)));
    } catch (const ShapeError&) {
      return false;
    }
  };
  if (shape[0] > 1 && !is_elementwise()) {
    throw TraceError(
        "inside jit or vmap a piece must be made of elementwise operations, since it is not known "
        "which elements its condition picks; use where, or do this step outside");
  }
  return prim::reshape(call.result, x.shape());
}

// Sets `result` to `piece` of `x` where `mask` is true.
void fill_piece(Array& result, const Array& x, const Array& mask, const Piece& piece) {
  if (mask.size() == 0) return;
  if (prim::is_abstract(x) || prim::is_abstract(mask)) {
    Shape padded = mask.shape();
    padded.resize(x.ndim(), 1);
    const Array picks = prim::reshape(mask, padded);
    // What a piece does can be seen only in a traced array.
    const Array traced = prim::is_abstract(x) ? x : prim::select(picks, x, x);
    result = prim::select(picks, piece_of_all(traced, mask.ndim(), piece), result);
  } else if (const Array picked = x(mask); picked.size() > 0) {
    result.at(mask) = call_back(piece, picked).array(x.dtype());
  }
}

}  // namespace

Array apply_along_axis(const std::function<ArrayLike(const Array&)>& func1d, Int axis,
                       const ArrayLike& arr) {
  const CallScope scope("apply_along_axis", Attribute("axis", axis), arr);
  const Array x = arr.array();
  const int dim = detail::normalize_axis(axis, x.ndim());
  const Shape before = sub_shape(x.shape(), 0, dim);
  const Shape after = sub_shape(x.shape(), dim + 1, x.ndim());
  const int64_t outer = detail::element_count(before);
  const int64_t inner = detail::element_count(after);
  if (outer * inner == 0) {
    throw ValueError(message("shape {} has no line along axis {}", x.shape(), dim));
  }
  const Array lines = prim::reshape(x, {outer, x.shape()[dim], inner});
  std::vector<Array> results;
  for (int64_t i = 0; i < outer * inner; ++i) {
    const ArrayLike result = call_back(func1d, lines(i / inner, slice(), i % inner));
    results.push_back(i == 0
                          ? result.array()
                          : prim::broadcast(result.array(results[0].dtype()), results[0].shape()));
  }
  Shape shape = before;
  shape.append(results[0].shape());
  shape.append(after);
  const Array stacked = prim::reshape(stack(results), {outer, inner, results[0].size()});
  return prim::reshape(prim::swap_axes(stacked, 1, 2), shape);
}

Array apply_over_axes(const std::function<ArrayLike(const Array&, int)>& func, const ArrayLike& a,
                      const Ints& axes) {
  const CallScope scope("apply_over_axes", a, Attribute("axes", axes));
  Array x = a.array();
  for (const int64_t axis : axes.values()) {
    const int dim = detail::normalize_axis(axis, x.ndim());
    const Array result = call_back(func, x, dim).array();
    if (result.ndim() != x.ndim() && result.ndim() != x.ndim() - 1) {
      throw ShapeError(message("func must keep the rank or drop one axis, but gave {} for {}",
                               result.shape(), x.shape()));
    }
    x = result.ndim() == x.ndim() ? result : prim::insert_axis(result, dim);
  }
  return x;
}

Array piecewise(const ArrayLike& x, const Arrays& condlist, const std::vector<Piece>& funclist) {
  const CallScope scope("piecewise", x, condlist);
  const size_t count = condlist.items().size();
  if (count == 0 || (funclist.size() != count && funclist.size() != count + 1)) {
    throw ValueError(
        message("need a piece for each of one or more conditions, and at most one "
                "more; got {} for {}",
                funclist.size(), count));
  }
  const Array input = x.array();
  std::vector<Array> masks;
  for (const ArrayLike& condition : condlist.items()) {
    masks.push_back(as_mask(condition, input.shape()));
  }
  if (funclist.size() > count) {
    masks.push_back(~prim::reduce(detail::Reduction::kSum, stack(masks), {0}));
  }
  Array result = full(input.shape(), prim::constant(false, input.dtype(), input.device()));
  for (size_t i = 0; i < masks.size(); ++i) fill_piece(result, input, masks[i], funclist[i]);
  return result;
}

}  // namespace weft

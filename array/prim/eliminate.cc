#include "weft/array/prim/eliminate.h"

#include "weft/array/prim/custom_rule.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/prim/view.h"
#include "weft/array/runtime/apply.h"

namespace weft::detail::prim {
namespace {

Shape leading_shape(const Array& x) { return sub_shape(x.shape(), 0, x.ndim() - 2); }

Shape stacked(Shape leading, int64_t rows, int64_t columns) {
  leading.append(Shape{rows, columns});
  return leading;
}

// One matrix is factorised once, for the columns of all of `b`.
Array eliminate_side_by_side(const Eliminate& how, const Array& a, const Array& b) {
  const int64_t n = a.shape().back();
  const Array rows_first = move_axis(b, b.ndim() - 2, 0);
  const Array operands[] = {reshape(a, {n, n}), reshape(rows_first, {n, b.size() / n})};
  return move_axis(reshape(eliminate(how, operands), rows_first.shape()), 0, b.ndim() - 2);
}

}  // namespace

Array eliminate(const Eliminate& how, std::span<const Array> operands) {
  const Array& a = operands.front();
  const Array& last = operands.back();
  const Shape leading = broadcast_shapes(leading_shape(a), leading_shape(last));
  const int64_t n = a.shape().back();
  Shape shape = stacked(leading, n, last.shape().back());
  if (n > 0 && a.size() == n * n && element_count(leading) > 1) {
    return eliminate_side_by_side(how, a, broadcast(last, shape));
  }
  if (how.method == Eliminate::Method::kDeterminant) shape = stacked(leading, 1, 1);
  if (how.method == Eliminate::Method::kLogDeterminant) shape = stacked(leading, 1, 2);
  SmallVector<Array, 2> aligned;
  for (const Array& x : operands) {
    aligned.push_back(broadcast(stop_gradient(x), stacked(leading, n, x.shape().back())));
  }
  return Array(apply(how, nodes_of(aligned), a.dtype(), shape));
}

}  // namespace weft::detail::prim

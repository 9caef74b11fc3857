#include "weft/graph/rules/linearize.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "weft/array/prim.h"

namespace weft::detail {
namespace {

// 1 where `x` is the minimum or maximum `winner`, else 0.
Array wins(const Array& x, const Array& winner) {
  return prim::cast((x == winner) | ((x != x) & (winner != winner)),
                    prim::widen_half(winner).dtype());
}

// The product of the elements before each one along `axis`.
Array product_before(const Array& x, int axis) {
  return prim::scan(Reduction::kProd, shifted(x, axis, 1, 1), axis);
}

Array product_of_others(const Array& x, const Dims& axes) {
  Dims order;
  Shape rows;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (axes.contains(axis)) continue;
    order.push_back(axis);
    rows.push_back(x.shape()[axis]);
  }
  order.append(axes);
  const Array moved = prim::transpose(x, order);
  const int last = rows.size();
  rows.push_back(element_count(sub_shape(moved.shape(), last, x.ndim())));
  const Array flat = prim::reshape(moved, rows);
  const Array after = prim::flip_axis(product_before(prim::flip_axis(flat, last), last), last);
  const Array others = prim::reshape(product_before(flat, last) * after, moved.shape());
  return prim::transpose(others, inverse_permutation(order));
}

}  // namespace

Array zeros_like(const Array& x) {
  return prim::broadcast(prim::constant(0, x.dtype(), x.device()), x.shape());
}

Dims inverse_permutation(const Dims& order) {
  Dims inverse = order;
  for (int axis = 0; axis < order.size(); ++axis) inverse[order[axis]] = axis;
  return inverse;
}

Array reduction_weights(const Reduce& reduce, const Operation& operation) {
  const Array& x = operation.operands[0];
  if (reduce.reduction == Reduction::kProd) return product_of_others(x, reduce.axes);
  const Array winners = wins(x, operation.result);
  return winners / prim::reduce(Reduction::kSum, winners, reduce.axes, /*keepdims=*/true);
}

ScatterWeights scatter_weights(const Scatter& scatter, const Operation& operation) {
  const Array& base = operation.operands[0];
  const Array& updates = operation.operands[1];
  const auto indices = operation.operands_from(2);
  const auto at_targets = [&](const Array& x) { return prim::gather(x, indices, scatter.axis); };

  if (scatter.combine == Combine::kSet) {
    const Array numbers =
        prim::reshape(prim::iota(updates.size(), updates.device()), updates.shape());
    Array last_writer = prim::broadcast(prim::constant(-1, int64, base.device()), base.shape());
    prim::scatter(last_writer, indices, scatter.axis, numbers, Combine::kMax);
    return {prim::cast(last_writer < 0, base.dtype()),
            prim::cast(at_targets(last_writer) == numbers, base.dtype())};
  }
  const Array base_wins = wins(base, operation.result);
  const Array update_wins = wins(updates, at_targets(operation.result));
  Array ties = base_wins;
  prim::scatter(ties, indices, scatter.axis, update_wins, Combine::kAdd);
  return {base_wins / ties, update_wins / at_targets(ties)};
}

std::vector<Array> origins(const Sort& sort, const Operation& operation) {
  const Array& x = operation.operands[0];
  const int last = x.ndim() - 1;
  Array sources = prim::argsort(x, last);
  if (!sort.places.empty()) {
    // The back end chose the arrangement, but an element has the same rank before and after.
    const Array ranks = prim::argsort(prim::argsort(operation.result, last), last);
    sources = prim::take_along(sources, ranks, last);
  }
  return prim::indices_along(x.shape(), sources, last);
}

std::vector<Array> origins(const Scan& scan, const Operation& operation) {
  const Array& x = operation.operands[0];
  const Array places = prim::coordinates(x.shape(), scan.axis, x.device());
  const Array candidates = prim::select(wins(x, operation.result), places, 0);
  return prim::indices_along(x.shape(), prim::scan(Reduction::kMax, candidates, scan.axis),
                             scan.axis);
}

// Each round doubles the number of terms that an element has taken in.
Cotangent solve_recurrence(Array factors, Cotangent terms, int axis) {
  for (int64_t reach = 1; reach < factors.shape()[axis]; reach *= 2) {
    terms = terms +
            terms.times(factors).moved([&](const Array& x) { return shifted(x, axis, -reach, 0); });
    factors = factors * shifted(factors, axis, reach, 1);
  }
  return terms;
}

Array shifted(const Array& x, int axis, int64_t steps, int fill) {
  const int64_t extent = x.shape()[axis];
  Shape gap = x.shape();
  gap[axis] = std::min(std::abs(steps), extent);
  const Array filler = prim::broadcast(prim::constant(fill, x.dtype(), x.device()), gap);
  if (steps < 0) {
    return prim::concatenate(std::array{prim::slice_axis(x, axis, gap[axis], extent), filler},
                             axis);
  }
  return prim::concatenate(std::array{filler, prim::slice_axis(x, axis, 0, extent - gap[axis])},
                           axis);
}

}  // namespace weft::detail

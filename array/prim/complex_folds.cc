// Reductions, scans, sorts and products of complex arrays, from those of their parts.

#include <array>
#include <utility>

#include "weft/array/prim/complex.h"
#include "weft/array/prim/move.h"
#include "weft/array/prim/order.h"
#include "weft/array/prim/reduce.h"
#include "weft/array/prim/term.h"

namespace weft::detail::prim {
namespace {

using enum Reduction;

Array joined(const Array& first, const Array& second, int axis) {
  return concatenate(std::array{first, second}, axis);
}

// Multiplies one half by the other until one element is left.
Array product_along(Array z, int axis) {
  for (int64_t count = z.shape()[axis]; count > 1; count = z.shape()[axis]) {
    const int64_t half = count / 2;
    z = joined(
        map(ScalarOp::kMultiply, slice_axis(z, axis, 0, half), slice_axis(z, axis, half, 2 * half)),
        slice_axis(z, axis, 2 * half, count), axis);
  }
  return z;
}

// Whether each element is the extreme one. NaN wins, unless the reduction skips it.
Array finds_extreme(Reduction reduction, const Parts& z, const Dims& axes) {
  const bool is_max = reduction == kMax || reduction == kFmax || reduction == kArgMax;
  const auto best_among = [&](const Term& rivals, const Term& x) {
    const Term keys = where(rivals, x, is_max ? -kInfinity : kInfinity);
    return rivals & (x == reduce(is_max ? kMax : kMin, keys, axes, /*keepdims=*/true));
  };
  const Term are_numbers = is_number(z.re) & is_number(z.im);
  const Term is_best = best_among(best_among(are_numbers, z.re), z.im);
  if (reduction == kFmax || reduction == kFmin) return is_best;
  return where(reduce(kMin, are_numbers, axes, /*keepdims=*/true), is_best, !are_numbers);
}

// The place of each element in C order over the axes.
Array places_along(const Array& z, const Dims& axes) {
  Shape shape = z.shape();
  for (int axis = 0; axis < z.ndim(); ++axis) {
    if (!axes.contains(axis)) shape[axis] = 1;
  }
  return reshape(iota(element_count(shape), z.device()), shape);
}

}  // namespace

Array complex_reduce(Reduction reduction, const Array& z, const Dims& axes) {
  const auto total = [&](const Array& x) { return reduce(kSum, x, axes, /*keepdims=*/true); };
  if (reduction == kSum) return on_parts(z, total);
  if (reduction == kProd) {
    Array product = z;
    for (const int64_t axis : axes) product = product_along(product, static_cast<int>(axis));
    return detach(product);
  }
  Array first = reduce(kArgMax, finds_extreme(reduction, Parts(z), axes), axes, true);
  if (finds_position(reduction)) return first;
  return total(where(Term(places_along(z, axes)) == first, z, 0));
}

// A product doubles the reach of its partial results in each round.
Array complex_scan(Reduction reduction, const Array& z, int axis) {
  if (reduction == kSum) return on_parts(z, [&](const Array& x) { return scan(kSum, x, axis); });
  const int64_t count = z.shape()[axis];
  Array totals = detach(z);
  for (int64_t reach = 1; reach < count; reach *= 2) {
    const Array later = map(scalar_op_of(reduction), slice_axis(totals, axis, 0, count - reach),
                            slice_axis(totals, axis, reach, count));
    totals = joined(slice_axis(totals, axis, 0, reach), later, axis);
  }
  return totals;
}

// Numbers with a NaN come at the end, as NumPy orders them.
Array complex_argsort(const Array& z, int axis) {
  const auto [re, im] = Parts(z);
  const Array rank = map(ScalarOp::kAdd, map(ScalarOp::kMultiply, cast(!is_number(re), int16), 2),
                         cast(!is_number(im), int16));
  return lexsort(std::array<Array, 3>{im, re, rank}, axis);
}

Array complex_matmul(const Array& a, const Array& b) {
  if (!is_complex(a.dtype())) return on_parts(b, [&](const Array& x) { return matmul(a, x); });
  if (!is_complex(b.dtype())) return on_parts(a, [&](const Array& x) { return matmul(x, b); });
  const Parts x(a);
  const Parts y(b);
  return Parts(Term(matmul(x.re, y.re)) - matmul(x.im, y.im),
               Term(matmul(x.re, y.im)) + matmul(x.im, y.re));
}

}  // namespace weft::detail::prim

#include "weft/array/prim/reduce.h"

#include <algorithm>

#include "weft/array/prim/complex.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/overflow.h"
#include "weft/array/prim/view.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/types/message.h"

namespace weft::detail::prim {
namespace {

using enum Reduction;

Array filled(const Shape& shape, int value, const Array& like, DType dtype) {
  return copy(broadcast(constant(value, dtype, like.device()), shape));
}

// So that no back end needs arithmetic on bool.
Reduction suited_to(DType dtype, Reduction reduction) {
  if (dtype != bool_) return reduction;
  return reduction == kSum ? kMax : reduction == kProd ? kMin : reduction;
}

// `x` in the dtype that a fold of it accumulates in.
Array as_terms_of(Reduction reduction, const Array& x) {
  return reduction == kSum || reduction == kProd ? widen_terms(x) : widen_half(x);
}

Array reduce_keeping_axes(Reduction reduction, const Array& x, Dims axes) {
  const DType dtype = x.dtype();
  Shape shape = x.shape();
  int64_t count = 1;
  for (const int64_t axis : axes) count *= std::exchange(shape[axis], 1);

  if (count == 0 && reduction != kSum && reduction != kProd) {
    throw ValueError(
        message("cannot reduce a zero-size axis of shape {}: the operation has no "
                "identity",
                x.shape()));
  }
  if (count == 0) return filled(shape, reduction == kProd ? 1 : 0, x, dtype);

  std::ranges::sort(axes);
  if (is_complex(dtype)) return complex_reduce(reduction, x, axes);
  const Array wide = as_terms_of(reduction, x);
  Node* const operands[] = {node_of(wide)};
  const Array result(apply(Reduce{suited_to(dtype, reduction), std::move(axes)}, operands,
                           finds_position(reduction) ? int64 : wide.dtype(), shape));
  return finds_position(reduction) ? result : narrow_checked(result, dtype);
}

// The dtype with the precision of `complex` that is complex only if `x` is.
DType kind_like(const Array& x, DType complex) {
  return is_complex(x.dtype()) ? complex : real_dtype(complex);
}

// Every device multiplies 32 and 64 bits. Integers wrap, so widening them changes nothing; bools
// are counted, and a float sum of ones never returns to zero.
DType multiplying_dtype(DType dtype, const Backend& backend) {
  if (checks_overflow(dtype)) return int64;
  if (dtype.itemsize() >= 4) return dtype;
  if (is_half(dtype) && backend.traits().multiplies_half_floats) return dtype;
  return is_integer(dtype) ? int32 : float32;
}

}  // namespace

Array reduce(Reduction reduction, const Array& x, const Dims& axes, bool keepdims) {
  const Array kept = reduce_keeping_axes(reduction, x, axes);
  return keepdims ? kept : drop_axes(kept, axes);
}

Array scan(Reduction reduction, const Array& x, int axis, bool reverse) {
  if (reverse) return flip_axis(scan(reduction, flip_axis(x, axis), axis), axis);
  if (is_complex(x.dtype())) return complex_scan(reduction, x, axis);
  const Array wide = as_terms_of(reduction, x);
  Node* const operands[] = {node_of(wide)};
  const Scan primitive = {suited_to(x.dtype(), reduction), axis};
  return narrow_checked(Array(apply(primitive, operands, wide.dtype(), x.shape())), x.dtype());
}

Array matmul(const Array& a, const Array& b) {
  const int64_t m = a.shape()[a.ndim() - 2];
  const int64_t k = a.shape().back();
  const int64_t n = b.shape().back();
  if (const int64_t rows = b.shape()[b.ndim() - 2]; rows != k) {
    throw ShapeError(
        message("shapes {} and {} do not align: {} != {}", a.shape(), b.shape(), k, rows));
  }
  const Shape batch = broadcast_shapes(sub_shape(a.shape(), 0, a.ndim() - 2),
                                       sub_shape(b.shape(), 0, b.ndim() - 2));
  const auto batch_of = [&](int64_t rows, int64_t columns) {
    Shape shape = batch;
    shape.append(Shape{rows, columns});
    return shape;
  };
  // A stack of matrices times one matrix is one tall product.
  if (b.ndim() == 2 && a.ndim() > 2) {
    return reshape(matmul(reshape(a, {element_count(batch) * m, k}), b), batch_of(m, n));
  }

  const DType dtype = promote(a.dtype(), b.dtype());
  if (is_complex(dtype))
    return complex_matmul(cast(a, kind_like(a, dtype)), cast(b, kind_like(b, dtype)));
  const DType wide = multiplying_dtype(dtype, node_of(a)->backend);
  const Array left = broadcast(cast(cast(a, dtype), wide), batch_of(m, k));
  const Array right = broadcast(cast(cast(b, dtype), wide), batch_of(k, n));
  // With a vector, each element is read once, so storing it widened would cost more than the work.
  if (checks_overflow(dtype) && std::min(m, n) == 1) {
    const int last = left.ndim() - 1;
    const Array terms = n == 1 ? map(ScalarOp::kMultiply, left, swap_axes(right, last - 1, last))
                               : map(ScalarOp::kMultiply, swap_axes(left, last - 1, last), right);
    return narrow_checked(reduce(kSum, terms, {n == 1 ? last : last - 1}, true), dtype);
  }
  Node* const operands[] = {node_of(left), node_of(right)};
  return narrow_checked(Array(apply(Matmul(), operands, wide, batch_of(m, n))), dtype);
}

}  // namespace weft::detail::prim

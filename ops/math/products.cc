#include "weft/ops/math/products.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

using detail::Dims;
using detail::message;
namespace prim = detail::prim;

namespace {

void check_aligned(const Array& a, int64_t axis_a, const Array& b, int64_t axis_b) {
  if (a.shape()[axis_a] == b.shape()[axis_b]) return;
  throw ShapeError(message("shapes {} and {} do not align: {} != {}", a.shape(), b.shape(),
                           a.shape()[axis_a], b.shape()[axis_b]));
}

// The axis that a matrix product sums over in its right operand.
int row_axis(const Array& b) { return std::max(b.ndim() - 2, 0); }

Array multiply_matrices(const Array& a, const Array& b) {
  if (a.ndim() == 0 || b.ndim() == 0) {
    throw ShapeError(message("operands need at least one axis, got shapes {} and {}; use multiply",
                             a.shape(), b.shape()));
  }
  if (a.ndim() > 1 && b.ndim() > 1) return prim::matmul(a, b);
  check_aligned(a, a.ndim() - 1, b, row_axis(b));
  const Array product = prim::matmul(a.ndim() == 1 ? prim::insert_axis(a, 0) : a,
                                     b.ndim() == 1 ? prim::insert_axis(b, 1) : b);
  Dims added;
  if (a.ndim() == 1) added.push_back(product.ndim() - 2);
  if (b.ndim() == 1) added.push_back(product.ndim() - 1);
  return prim::drop_axes(product, added);
}

// `product` of the operands in the dtype that they share, or in the one requested.
Array in_one_dtype(const ArrayLike& x1, const ArrayLike& x2, std::optional<DType> dtype,
                   const std::function<Array(const Array&, const Array&)>& product) {
  if (dtype) {
    for (const ArrayLike* x : {&x1, &x2}) detail::check_same_kind(prim::dtype_of(*x), *dtype);
    const auto operand = [&](const ArrayLike& x) {
      return prim::cast(prim::as_array(x, *dtype), *dtype);
    };
    return product(operand(x1), operand(x2));
  }
  const prim::CommonType type(prim::promotion_of(x1, x2));
  return type.round(product(type.operand(x1), type.operand(x2)));
}

void check_ranks(const Array& a, int least_a, const Array& b, int least_b) {
  if (a.ndim() >= least_a && b.ndim() >= least_b) return;
  throw ShapeError(message("operands need at least {} and {} axes, got shapes {} and {}", least_a,
                           least_b, a.shape(), b.shape()));
}

Array matrices_times_vectors(const Array& matrices, const Array& vectors) {
  check_ranks(matrices, 2, vectors, 1);
  check_aligned(matrices, matrices.ndim() - 1, vectors, vectors.ndim() - 1);
  const Array columns = prim::matmul(matrices, prim::insert_axis(vectors, vectors.ndim()));
  return prim::drop_axes(columns, {columns.ndim() - 1});
}

Array vectors_times_matrices(const Array& vectors, const Array& matrices) {
  check_ranks(vectors, 1, matrices, 2);
  check_aligned(vectors, vectors.ndim() - 1, matrices, matrices.ndim() - 2);
  const Array rows = prim::matmul(prim::insert_axis(vectors, vectors.ndim() - 1), matrices);
  return prim::drop_axes(rows, {rows.ndim() - 2});
}

// `x` as a matrix with a column for each position along the `summed` axes. The extents of the
// other axes, which make up the rows, are appended to `kept`.
Array as_rows(const Array& x, const Dims& summed, Shape& kept) {
  Dims order;
  int64_t rows = 1;
  int64_t columns = 1;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    (summed.contains(axis) ? columns : rows) *= x.shape()[axis];
    if (summed.contains(axis)) continue;
    order.push_back(axis);
    kept.push_back(x.shape()[axis]);
  }
  order.append(summed);
  return prim::reshape(prim::transpose(x, order), {rows, columns});
}

Array contract(const Array& a, const Dims& axes_a, const Array& b, const Dims& axes_b) {
  for (int i = 0; i < axes_a.size(); ++i) check_aligned(a, axes_a[i], b, axes_b[i]);
  Shape shape;
  const Array left = as_rows(a, axes_a, shape);
  const Array right = as_rows(b, axes_b, shape);
  return prim::reshape(prim::matmul(left, right.T()), shape);
}

// The three components of the vectors along `axis`, each with a last axis of extent one.
struct Components {
  Components(const Array& vectors, int64_t axis) {
    if (vectors.ndim() == 0) throw ShapeError("vectors must have 3 elements, got shape ()");
    const int from = detail::normalize_axis(axis, vectors.ndim());
    if (vectors.shape()[from] != 3) {
      throw ShapeError(message("vectors must have 3 elements, got shape {} with axis {}",
                               vectors.shape(), axis));
    }
    const int last = vectors.ndim() - 1;
    const Array moved = prim::move_axis(vectors, from, last);
    x = prim::slice_axis(moved, last, 0, 1);
    y = prim::slice_axis(moved, last, 1, 2);
    z = prim::slice_axis(moved, last, 2, 3);
  }

  Array x;
  Array y;
  Array z;
};

// Of the matrices with rows (`a`, `b`) and (`c`, `d`), with room to spare.
Array determinant(const Array& a, const Array& b, const Array& c, const Array& d) {
  const auto wide = [](const Array& x) { return prim::widen_checked(detail::widen_float(x)); };
  return wide(a) * wide(d) - wide(b) * wide(c);
}

// A product of matrices, with the cheapest place to split each run of them.
class Chain {
 public:
  explicit Chain(std::vector<Array> factors)
      : factors_(std::move(factors)), runs_(factors_.size(), std::vector<Run>(factors_.size())) {
    for (size_t last = 1; last < factors_.size(); ++last) {
      for (size_t first = last; first-- > 0;) runs_[first][last] = cheapest(first, last);
    }
  }

  Array product(size_t first, size_t last) const {
    if (first == last) return factors_[first];
    const size_t split = runs_[first][last].split;
    return multiply_matrices(product(first, split - 1), product(split, last));
  }

 private:
  struct Run {
    double multiplications = 0;
    size_t split = 0;  // The first factor of the right half.
  };

  Run cheapest(size_t first, size_t last) const {
    const double result_size = extent(first, 0) * extent(last, 1);
    Run best = {std::numeric_limits<double>::infinity()};
    for (size_t split = first + 1; split <= last; ++split) {
      const double cost = runs_[first][split - 1].multiplications +
                          runs_[split][last].multiplications + result_size * extent(split, 0);
      if (cost < best.multiplications) best = {cost, split};
    }
    return best;
  }

  // Only the factors at the ends can be vectors, and then only their outer extent is asked for.
  double extent(size_t factor, int axis) const {
    const Shape& shape = factors_[factor].shape();
    if (shape.size() == 2) return static_cast<double>(shape[axis]);
    return factor > 0 && axis == 0 ? static_cast<double>(shape[0]) : 1;
  }

  std::vector<Array> factors_;
  std::vector<std::vector<Run>> runs_;
};

}  // namespace

Array matmul(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const auto scope = scope_of::matmul(x1, x2, options);
  return in_one_dtype(x1, x2, options.dtype, multiply_matrices);
}

Array dot(const ArrayLike& a, const ArrayLike& b) {
  const auto scope = scope_of::dot(a, b);
  const prim::CommonType type(Arrays{a, b});
  const Array x = type.operand(a);
  const Array y = type.operand(b);
  if (x.ndim() == 0 || y.ndim() == 0) return type.round(x * y);
  return type.round(y.ndim() <= 2 ? multiply_matrices(x, y)
                                  : contract(x, {x.ndim() - 1}, y, {row_axis(y)}));
}

Array inner(const ArrayLike& a, const ArrayLike& b) {
  const auto scope = scope_of::inner(a, b);
  const prim::CommonType type(Arrays{a, b});
  const Array x = type.operand(a);
  const Array y = type.operand(b);
  if (x.ndim() == 0 || y.ndim() == 0) return type.round(x * y);
  return type.round(contract(x, {x.ndim() - 1}, y, {y.ndim() - 1}));
}

Array vdot(const ArrayLike& a, const ArrayLike& b) {
  const auto scope = scope_of::vdot(a, b);
  const prim::CommonType type(Arrays{a, b});
  return type.round(vecdot(prim::ravel(type.operand(a)), prim::ravel(type.operand(b))));
}

Array vecdot(const ArrayLike& x1, const ArrayLike& x2, const VecdotOptions& options) {
  const auto scope = scope_of::vecdot(x1, x2, options);
  const auto vectors = [&](const Array& x) {
    return prim::move_axis(x, detail::normalize_axis(options.axis, x.ndim()), x.ndim() - 1);
  };
  return in_one_dtype(x1, x2, options.dtype, [&](const Array& a, const Array& b) {
    check_ranks(a, 1, b, 1);
    const Array sums = vectors_times_matrices(prim::conjugate(vectors(a)),
                                              prim::insert_axis(vectors(b), b.ndim()));
    const int last = sums.ndim() - 1;
    return options.keepdims
               ? prim::move_axis(sums, last, detail::normalize_axis(options.axis, sums.ndim()))
               : prim::drop_axes(sums, {last});
  });
}

Array matvec(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const auto scope = scope_of::matvec(x1, x2, options);
  return in_one_dtype(x1, x2, options.dtype, matrices_times_vectors);
}

Array vecmat(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const auto scope = scope_of::vecmat(x1, x2, options);
  return in_one_dtype(x1, x2, options.dtype, [](const Array& a, const Array& b) {
    return vectors_times_matrices(prim::conjugate(a), b);
  });
}

Array outer(const ArrayLike& a, const ArrayLike& b) {
  const auto scope = scope_of::outer(a, b);
  const DType dtype = prim::promotion_of_arrays({a, b}).result();
  return prim::insert_axis(prim::ravel(a.array(dtype)), 1) * prim::ravel(b.array(dtype));
}

Array kron(const ArrayLike& a, const ArrayLike& b) {
  const auto scope = scope_of::kron(a, b);
  const DType dtype = prim::promotion_of_arrays({a, b}).result();
  const Array y = b.array(dtype);
  const Array x = array(a, dtype, {.ndmin = y.ndim()});
  const Shape block = array(y, {.ndmin = x.ndim()}).shape();
  // Each axis splits in two: which block, and where within it.
  Shape across;
  Shape within;
  Shape shape;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    across.append(Shape{x.shape()[axis], 1});
    within.append(Shape{1, block[axis]});
    shape.push_back(detail::checked_multiply(x.shape()[axis], block[axis]));
  }
  return prim::reshape(prim::reshape(x, across) * prim::reshape(y, within), shape);
}

Array cross(const ArrayLike& a, const ArrayLike& b, const CrossOptions& options) {
  const auto scope = scope_of::cross(a, b, options);
  const prim::CommonType type(Arrays{a, b});
  const Components u(type.operand(a), options.axis.value_or(options.axisa));
  const Components v(type.operand(b), options.axis.value_or(options.axisb));
  const Array parts[] = {type.round(determinant(u.y, u.z, v.y, v.z)),
                         type.round(determinant(u.z, u.x, v.z, v.x)),
                         type.round(determinant(u.x, u.y, v.x, v.y))};
  const int ndim = parts[0].ndim();
  const int axis = detail::normalize_axis(options.axis.value_or(options.axisc), ndim);
  return prim::move_axis(prim::concatenate(parts, ndim - 1), ndim - 1, axis);
}

void add_attribute(detail::CallRecord& call, const char* /*name*/, const AxisPairs& axes) {
  add_attribute(call, "count", Ints(axes.count_));
  add_attribute(call, "axes_a", Ints(axes.of_a_));
  add_attribute(call, "axes_b", Ints(axes.of_b_));
}

Array tensordot(const ArrayLike& a, const ArrayLike& b, const AxisPairs& axes) {
  const auto scope = scope_of::tensordot(a, b, axes);
  const prim::CommonType type(Arrays{a, b});
  const Array x = type.operand(a);
  const Array y = type.operand(b);
  Dims axes_a = detail::normalize_axes(axes.of_a_, x.ndim());
  Dims axes_b = detail::normalize_axes(axes.of_b_, y.ndim());
  if (axes_a.size() != axes_b.size()) {
    throw ShapeError(message("axes {} and {} do not pair up", axes.of_a_, axes.of_b_));
  }
  for (int64_t i = 0; i < axes.count_; ++i) {
    axes_a.push_back(detail::normalize_axis(i - axes.count_, x.ndim()));
    axes_b.push_back(detail::normalize_axis(i, y.ndim()));
  }
  return type.round(contract(x, axes_a, y, axes_b));
}

Array matrix_power(const ArrayLike& a, Int n) {
  const auto scope = scope_of::matrix_power(a, n);
  Array square = prim::unrounded(a);
  if (square.ndim() < 2 || square.shape(-1) != square.shape(-2)) {
    throw ShapeError(message("expected square matrices, got shape {}", square.shape()));
  }
  if (n < 0) {
    throw ValueError(message("a power of {} needs an inverse: use linalg::matrix_power", n.value));
  }
  if (n == 0) {
    const Array index = prim::iota(square.shape(-1), square.device());
    const Array diagonal = prim::insert_axis(index, 1) == index;
    return prim::cast(prim::broadcast(diagonal, square.shape()), prim::dtype_of(a));
  }
  const DType dtype = prim::dtype_of(a);
  square = prim::widen_half(square);
  std::optional<Array> power;
  for (int64_t bits = n;; square = prim::matmul(square, square)) {
    if (bits % 2 == 1) power = power ? prim::matmul(*power, square) : square;
    bits /= 2;
    if (bits == 0) return prim::detach(prim::cast(*power, dtype));
  }
}

Array multi_dot(const Arrays& arrays) {
  const auto scope = scope_of::multi_dot(arrays);
  // Whichever pair comes first, it is multiplied with the range of the whole.
  const prim::CommonType type(arrays);
  std::vector<Array> factors;
  for (const ArrayLike& item : arrays.items())
    factors.push_back(prim::widen_half(type.operand(item)));
  if (factors.size() < 2) {
    throw ValueError(message("expected at least two arrays, got {}", factors.size()));
  }
  if (factors.size() == 2) return type.round(dot(factors[0], factors[1]));
  const size_t last = factors.size() - 1;
  for (size_t i = 0; i <= last; ++i) {
    if (factors[i].ndim() == 2 || (factors[i].ndim() == 1 && (i == 0 || i == last))) continue;
    throw ShapeError(message("array {} must be a matrix, got shape {}", i, factors[i].shape()));
  }
  for (size_t i = 0; i < last; ++i) {
    check_aligned(factors[i], factors[i].ndim() - 1, factors[i + 1], 0);
  }
  return type.round(Chain(factors).product(0, last));
}

}  // namespace weft

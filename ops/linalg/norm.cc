#include "weft/ops/linalg/norm.h"

#include <cmath>

#include "weft/array/prim.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::linalg {

using detail::Attribute;
using detail::Dims;
using detail::message;
using detail::OpScope;
using detail::Reduction;
using detail::ScalarOp;
namespace prim = detail::prim;

namespace {

// This and the functions built on it keep the axes that they reduce.
Array sum(const Array& x, const Dims& axes) { return prim::reduce(Reduction::kSum, x, axes, true); }

Array euclidean_norm(const Array& x, const Dims& axes) {
  return prim::map(ScalarOp::kSqrt, sum(x * x, axes));
}

// The largest magnitude for a positive order, and the smallest for a negative one.
Array extreme(const Array& magnitudes, double order, int axis) {
  if (order > 0) return detail::largest(magnitudes, axis);
  return prim::reduce(Reduction::kMin, magnitudes, {axis}, true);
}

Array vector_norm(const Array& x, const NormOrder& ord, int axis) {
  if (ord.name()) throw ValueError(message("vectors have no norm of order '{}'", *ord.name()));
  const double order = ord.number().value_or(2);
  if (order == 2) return euclidean_norm(x, {axis});
  if (order == 0) return sum(prim::cast(x != 0, x.dtype()), {axis});
  const Array magnitudes = prim::map(ScalarOp::kAbsolute, x);
  if (order == 1) return sum(magnitudes, {axis});
  if (std::isinf(order)) return extreme(magnitudes, order, axis);
  const Array total = sum(prim::map(ScalarOp::kPower, magnitudes, order), {axis});
  return prim::map(ScalarOp::kPower, total, 1 / order);
}

// They lie along `rows`, and `cols` has extent one.
Array singular_values(const Array& x, int rows, int cols) {
  const int last = x.ndim() - 1;
  const int moved_rows = rows > cols ? rows - 1 : rows;
  const Array s = svdvals(prim::move_axis(prim::move_axis(x, cols, last), moved_rows, last - 1));
  return prim::insert_axis(prim::move_axis(s, last - 1, moved_rows), cols);
}

Array matrix_norm(const Array& x, const NormOrder& ord, int rows, int cols) {
  if (ord.name() == "fro" || ord.name() == "f") return euclidean_norm(x, {rows, cols});
  if (ord.name() == "nuc") return sum(singular_values(x, rows, cols), {rows});
  const double order = ord.number().value_or(0);
  if (std::abs(order) == 2) return extreme(singular_values(x, rows, cols), order, rows);
  if (std::abs(order) == 1) return extreme(vector_norm(x, 1, rows), order, cols);
  if (std::isinf(order)) return extreme(vector_norm(x, 1, cols), order, rows);
  throw ValueError("the order of a matrix norm must be 1, 2, inf, their negatives, 'fro' or 'nuc'");
}

Array norm_over(const Array& x, const NormOrder& ord, const Dims& axes) {
  if (!ord.number() && !ord.name()) return euclidean_norm(x, axes);
  const auto first = static_cast<int>(axes[0]);
  if (axes.size() == 1) return vector_norm(x, ord, first);
  return matrix_norm(x, ord, first, static_cast<int>(axes[1]));
}

}  // namespace

template <class>
Array norm(const ArrayLike& x, const NormOrder& ord, const Axes& axis,
           const KeepDimsOptions& options) {
  const OpScope scope("norm", x, Attribute("ord", ord.number()), Attribute("ord", ord.name()),
                      Attribute("axis", axis), Attribute("keepdims", options.keepdims));
  const Array given = x.array();
  const Dims axes = detail::normalize_axes(axis, given.ndim());
  if ((ord.number() || ord.name() || !axis.is_none()) && axes.size() != 1 && axes.size() != 2) {
    throw ValueError(message("a norm is over one or two axes, got {}", axes.size()));
  }
  const Array values = detail::is_float(given.dtype()) ? given : detail::as_floats(given);
  const Array result = norm_over(values, ord, axes);
  return options.keepdims ? result : prim::drop_axes(result, axes);
}
template Array norm<>(const ArrayLike&, const NormOrder&, const Axes&, const KeepDimsOptions&);

Array norm(const ArrayLike& x, const NormOrder& ord, const KeepDimsOptions& options) {
  return norm(x, ord, none, options);
}

Array norm(const ArrayLike& x, const KeepDimsOptions& options) {
  return norm(x, none, none, options);
}

}  // namespace weft::linalg

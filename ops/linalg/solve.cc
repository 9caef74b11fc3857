#include "weft/ops/linalg/solve.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/linalg/cofactors.h"
#include "weft/ops/linalg/elimination.h"
#include "weft/ops/linalg/generated/scopes.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::linalg {

using detail::adjoint;
using detail::as_square_matrices;
using detail::element_count;
using detail::identity_for;
using detail::in_floats;
using detail::message;
using detail::Method;
using detail::sub_shape;
using detail::transposed;
namespace prim = detail::prim;

namespace {

// By squaring, for an exponent of at least one.
Array power(const Array& x, uint64_t exponent) {
  if (exponent == 1) return prim::detach(x);
  const Array even = power(prim::matmul(x, x), exponent / 2);
  return exponent % 2 == 0 ? even : prim::matmul(even, x);
}

std::vector<Array> reverse_inv(const prim::Reversal& reversal) {
  const Array x = adjoint(reversal.results[0]);
  return {-prim::matmul(prim::matmul(x, reversal.cotangents[0]), x)};
}

std::vector<Array> reverse_det(const prim::Reversal& reversal) {
  return {prim::conjugate(detail::cofactors(reversal.inputs[0])) * reversal.cotangents[0]};
}

std::vector<Array> reverse_slogdet(const prim::Reversal& reversal) {
  const auto& [inputs, saved, results, g, wanted] = reversal;
  Array of_logarithm = g[0](ellipsis, slice(1, 2));
  if (detail::is_complex(inputs[0].dtype())) {
    const Array of_angle = prim::imag(g[0] * prim::conjugate(results[0]))(ellipsis, slice(1));
    of_logarithm = prim::complex(prim::real(of_logarithm), of_angle);
  }
  return {adjoint(inv(inputs[0])) * of_logarithm};
}

Array determinants(Method method, const ArrayLike& a, prim::PlainBackward backward) {
  const auto of_floats = [&](std::span<const Array> x) {
    const Array values = detail::eliminate(method, x);
    return prim::with_plain_derivative(values, x, backward);
  };
  return prim::round_for(a, in_floats({as_square_matrices(prim::unrounded(a))}, of_floats));
}

// `x` as a square matrix, whose columns are its axes from `first` on.
Array unfolded(const Array& x, int first) {
  const int64_t side = element_count(sub_shape(x.shape(), first, x.ndim()));
  if (element_count(sub_shape(x.shape(), 0, first)) != side) {
    throw ShapeError(message("the first {} axes of shape {} must have as many elements as the rest",
                             first, x.shape()));
  }
  return prim::reshape(x, {side, side});
}

}  // namespace

Array solve(const ArrayLike& a, const ArrayLike& b) {
  const auto scope = scope_of::solve(a, b);
  return detail::solve_system(a, b, [](const Array& matrices, const Array& sides) {
    return detail::solve_by(Method::kSolve, matrices, sides);
  });
}

Array solve_triangular(const ArrayLike& a, const ArrayLike& b, const TriangularOptions& options) {
  const auto scope = scope_of::solve_triangular(a, b, options);
  if (options.trans < 0 || options.trans > 2) {
    throw ValueError(message("trans must be 0, 1 or 2, got {}", options.trans.value));
  }
  const bool transposes = options.trans != 0;
  return detail::solve_system(a, b, [&](const Array& matrices, const Array& sides) {
    Array t = options.trans == 2 ? adjoint(matrices) : transposes ? transposed(matrices) : matrices;
    if (options.unit_diagonal) t = prim::select(detail::diagonal_offsets(t) == 0, 1, t);
    return detail::solve_by(options.lower != transposes ? Method::kLower : Method::kUpper, t,
                            sides);
  });
}

Array inv(const ArrayLike& a) {
  const auto scope = scope_of::inv(a);
  const auto of_floats = [](std::span<const Array> x) {
    const Array inverse = detail::eliminate(Method::kSolve, std::array{x[0], identity_for(x[0])});
    return prim::with_plain_derivative(inverse, x, reverse_inv);
  };
  return prim::round_for(a, in_floats({as_square_matrices(prim::unrounded(a))}, of_floats));
}

Array det(const ArrayLike& a) {
  const auto scope = scope_of::det(a);
  const Array values = determinants(Method::kDeterminant, a, reverse_det);
  return prim::drop_axes(values, {values.ndim() - 2, values.ndim() - 1});
}

SlogdetResult slogdet(const ArrayLike& a) {
  const auto scope = scope_of::slogdet(a);
  const Array both = determinants(Method::kLogDeterminant, a, reverse_slogdet);
  return {both(ellipsis, 0, 0), prim::real(both(ellipsis, 0, 1))};
}

Array matrix_power(const ArrayLike& a, Int n) {
  const auto scope = scope_of::matrix_power(a, n);
  const Array x = as_square_matrices(prim::unrounded(a));
  if (n == 0) return prim::round_for(a, prim::broadcast(identity_for(x), x.shape()));
  const auto bits = static_cast<uint64_t>(n.value);
  return prim::round_for(a, n > 0 ? power(x, bits) : power(inv(x), -bits));
}

Array tensorsolve(const ArrayLike& a, const ArrayLike& b, const Axes& axes) {
  const auto scope = scope_of::tensorsolve(a, b, axes);
  const prim::CommonType type = detail::float_type({a, b});
  Array x = type.typed(a);
  const Array sides = type.typed(b);
  if (!axes.is_none()) {
    const detail::Dims last = detail::normalize_axes(axes, x.ndim());
    detail::Dims order;
    for (int axis = 0; axis < x.ndim(); ++axis) {
      if (!last.contains(axis)) order.push_back(axis);
    }
    order.append(last);
    x = prim::transpose(x, order);
  }
  const int first = std::min(sides.ndim(), x.ndim());
  const Array solution = solve(unfolded(x, first), prim::ravel(sides));
  return type.round(prim::reshape(solution, sub_shape(x.shape(), first, x.ndim())));
}

Array tensorinv(const ArrayLike& a, Int ind) {
  const auto scope = scope_of::tensorinv(a, ind);
  if (ind <= 0) throw ValueError(message("ind must be positive, got {}", ind.value));
  const Array x = prim::unrounded(a);
  const auto first = static_cast<int>(std::min<int64_t>(ind, x.ndim()));
  Shape shape = sub_shape(x.shape(), first, x.ndim());
  shape.append(sub_shape(x.shape(), 0, first));
  return prim::round_for(a, prim::reshape(inv(unfolded(x, first)), shape));
}

}  // namespace weft::linalg

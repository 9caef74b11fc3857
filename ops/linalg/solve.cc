#include "weft/ops/linalg/solve.h"

#include <cstdint>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::linalg {

using detail::as_floats;
using detail::as_square_matrices;
using detail::for_each_matrix;
using detail::OpScope;
namespace kernels = detail::kernels;
namespace prim = detail::prim;

namespace {

Array identity_like(const Array& x) {
  return prim::broadcast(prim::cast(detail::diagonal_offsets(x) == 0, x.dtype()), x.shape());
}

// By squaring, for an exponent of at least one.
Array power(const Array& x, uint64_t exponent) {
  if (exponent == 1) return x;
  const Array even = power(prim::matmul(x, x), exponent / 2);
  return exponent % 2 == 0 ? even : prim::matmul(even, x);
}

}  // namespace

Array solve(const ArrayLike& a, const ArrayLike& b) {
  const OpScope scope("solve");
  const Array x = as_floats(as_square_matrices(a.array()));
  const Array given = as_floats(b.array());
  const Array columns = detail::as_right_hand_sides(given, x);
  const Array solution = for_each_matrix(kernels::solve, {x, columns},
                                         {{x.shape(-1), columns.shape(-1)}}, "singular matrix")[0];
  return given.ndim() == 1 ? solution(ellipsis, 0) : solution;
}

Array inv(const ArrayLike& a) {
  const OpScope scope("inv");
  const Array x = as_square_matrices(a.array());
  return solve(x, identity_like(x));
}

Array det(const ArrayLike& a) {
  const OpScope scope("det");
  const Array x = as_floats(as_square_matrices(a.array()));
  return for_each_matrix(kernels::det, {x}, {Shape()})[0];
}

SlogdetResult slogdet(const ArrayLike& a) {
  const OpScope scope("slogdet");
  const Array x = as_floats(as_square_matrices(a.array()));
  const std::vector<Array> results = for_each_matrix(kernels::slogdet, {x}, {Shape(), Shape()});
  return {results[0], results[1]};
}

Array matrix_power(const ArrayLike& a, Int n) {
  const OpScope scope("matrix_power");
  const Array x = as_square_matrices(a.array());
  if (n == 0) return identity_like(x);
  const auto bits = static_cast<uint64_t>(n.value);
  return n > 0 ? power(x, bits) : power(inv(x), -bits);
}

}  // namespace weft::linalg

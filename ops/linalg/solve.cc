#include "weft/ops/linalg/solve.h"

#include <cstdint>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/linalg/generated/scopes.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::linalg {

using detail::as_square_matrices;
using detail::for_each_matrix;
using detail::refuse_halves;
using detail::transposed;
namespace kernels = detail::kernels;
namespace prim = detail::prim;

namespace {

Array identity_like(const Array& x) {
  return prim::broadcast(prim::cast(detail::diagonal_offsets(x) == 0, x.dtype()), x.shape());
}

// By squaring, for an exponent of at least one.
Array power(const Array& x, uint64_t exponent) {
  if (exponent == 1) return prim::detach(x);
  const Array even = power(prim::matmul(x, x), exponent / 2);
  return exponent % 2 == 0 ? even : prim::matmul(even, x);
}

std::vector<Array> reverse_solve(const prim::Reversal& reversal) {
  const Array of_b = solve(transposed(reversal.inputs[0]), reversal.cotangents[0]);
  return {prim::matmul(-of_b, transposed(reversal.results[0])), of_b};
}

// Each matrix of `x` times its element of `factors`.
Array scaled(const Array& x, const Array& factors) {
  return x * factors(ellipsis, newaxis, newaxis);
}

// A determinant is linear in each row. So the cofactors times their cotangent add up to a sum of
// determinants, in each of which one row is the cotangent's, and those have cofactors in turn.
Array cofactors(const Array& x) {
  const auto backward = [](const prim::Reversal& reversal) -> std::vector<Array> {
    const Array& a = reversal.inputs[0];
    const auto for_each_row = [&](const Array& m) { return prim::insert_axis(m, a.ndim() - 2); };
    const Array is_replaced = prim::insert_axis(detail::diagonal_offsets(a) == 0, 2);
    const Array terms =
        cofactors(prim::select(is_replaced, for_each_row(reversal.cotangents[0]), for_each_row(a)));
    return {
        prim::reduce(detail::Reduction::kSum, prim::select(is_replaced, 0, terms), {a.ndim() - 2})};
  };
  return for_each_matrix(kernels::cofactors, {x}, {{x.shape(-1), x.shape(-1)}}, backward)[0];
}

std::vector<Array> reverse_det(const prim::Reversal& reversal) {
  return {scaled(cofactors(reversal.inputs[0]), reversal.cotangents[0])};
}

std::vector<Array> reverse_slogdet(const prim::Reversal& reversal) {
  return {scaled(transposed(inv(reversal.inputs[0])), reversal.cotangents[1])};
}

}  // namespace

Array solve(const ArrayLike& a, const ArrayLike& b) {
  const auto scope = scope_of::solve(a, b);
  const prim::CommonType type = detail::float_type({a, b});
  const Array x = refuse_halves(as_square_matrices(type.typed(a)));
  const Array given = refuse_halves(type.typed(b));
  const Array columns = detail::as_right_hand_sides(given, x);
  const Array solution =
      for_each_matrix(kernels::solve, {x, columns}, {{x.shape(-1), columns.shape(-1)}},
                      reverse_solve, "singular matrix")[0];
  return type.round(given.ndim() == 1 ? solution(ellipsis, 0) : solution);
}

Array inv(const ArrayLike& a) {
  const auto scope = scope_of::inv(a);
  const Array x = as_square_matrices(prim::unrounded(a));
  return prim::round_for(a, solve(x, identity_like(x)));
}

Array det(const ArrayLike& a) {
  const auto scope = scope_of::det(a);
  const Array x = refuse_halves(as_square_matrices(prim::unrounded(a)));
  return prim::round_for(a, for_each_matrix(kernels::det, {x}, {Shape()}, reverse_det)[0]);
}

SlogdetResult slogdet(const ArrayLike& a) {
  const auto scope = scope_of::slogdet(a);
  const Array x = refuse_halves(as_square_matrices(prim::unrounded(a)));
  const std::vector<Array> results =
      for_each_matrix(kernels::slogdet, {x}, {Shape(), Shape()}, reverse_slogdet);
  return {prim::round_for(a, results[0]), prim::round_for(a, results[1])};
}

Array matrix_power(const ArrayLike& a, Int n) {
  const auto scope = scope_of::matrix_power(a, n);
  const Array x = as_square_matrices(prim::unrounded(a));
  if (n == 0) return prim::round_for(a, identity_like(x));
  const auto bits = static_cast<uint64_t>(n.value);
  return prim::round_for(a, n > 0 ? power(x, bits) : power(inv(x), -bits));
}

}  // namespace weft::linalg

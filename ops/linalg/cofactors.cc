#include "weft/ops/linalg/cofactors.h"

#include <array>
#include <vector>

#include "weft/ops/linalg/elimination.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::detail {
namespace {

// Of the upper triangle of `u`. That of [[a, b], [0, d]] is
//
//   [[det(d) adj(a), -adj(a) b adj(d)], [0, det(a) adj(d)]],
//
// which divides by nothing. So the blocks along the diagonal are joined in pairs, until one is
// left.
Array adjugate_of_triangle(const Array& u) {
  const Array columns = prim::iota(u.shape(-1), u.device());
  const Array rows = prim::insert_axis(columns, 1);
  const Array pivots = prim::reduce(Reduction::kSum, prim::select(rows == columns, u, 0),
                                    {u.ndim() - 2}, /*keepdims=*/true);
  Array adjugate = prim::cast(rows == columns, u.dtype());
  for (int64_t side = 1; side < u.shape(-1); side *= 2) {
    const Array are_paired = ((rows ^ columns) >= side) & ((rows ^ columns) < 2 * side);
    const Array of_partner = prim::reduce(Reduction::kProd, prim::select(are_paired, pivots, 1),
                                          {u.ndim() - 1}, /*keepdims=*/true);
    Array corners = prim::select(are_paired & (rows < columns), u, 0);
    if (side > 1) corners = prim::matmul(adjugate, prim::matmul(corners, adjugate));
    adjugate = adjugate * of_partner - corners;
  }
  return adjugate;
}

// If m a = u and det(m) = 1, then adj(a) = adj(u) m.
Array adjugate(const Array& a) {
  const int last = a.ndim() - 1;
  const int64_t n = a.shape(-1);
  const std::array sides = {a, prim::broadcast(identity_for(a), a.shape())};
  const Array both = eliminate(Method::kForward, std::array{a, prim::concatenate(sides, last)});
  return prim::matmul(adjugate_of_triangle(prim::slice_axis(both, last, 0, n)),
                      prim::slice_axis(both, last, n, 2 * n));
}

// A determinant is linear in each row. So the cofactors times their cotangent add up to a sum of
// determinants, in each of which one row is the cotangent's, and those have cofactors in turn.
std::vector<Array> reverse_cofactors(const prim::Reversal& reversal) {
  const Array& a = reversal.inputs[0];
  const auto for_each_row = [&](const Array& m) { return prim::insert_axis(m, a.ndim() - 2); };
  const Array is_replaced = prim::insert_axis(diagonal_offsets(a) == 0, 2);
  const Array terms = cofactors(prim::select(
      is_replaced, for_each_row(prim::conjugate(reversal.cotangents[0])), for_each_row(a)));
  return {prim::conjugate(
      prim::reduce(Reduction::kSum, prim::select(is_replaced, 0, terms), {a.ndim() - 2}))};
}

}  // namespace

Array cofactors(const Array& x) {
  // Products of some of the pivots may leave the range of float32.
  const Array wide = in_widest(prim::stop_gradient(x));
  const Array values = prim::cast(transposed(adjugate(wide)), x.dtype());
  return prim::with_plain_derivative(values, {&x, 1}, reverse_cofactors);
}

}  // namespace weft::detail

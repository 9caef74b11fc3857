#include "weft/ops/linalg/elimination.h"

#include <algorithm>
#include <array>

#include "weft/ops/linalg/complex_elimination.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::detail {
namespace {

using enum Eliminate::Method;

// The cotangent of `x`, from that of a broadcast of it.
Array summed_like(const Array& g, const Array& x) {
  const int added = g.ndim() - x.ndim();
  Dims axes;
  for (int axis = 0; axis < g.ndim(); ++axis) {
    if (axis < added || g.shape(axis) != x.shape(axis - added)) axes.push_back(axis);
  }
  return axes.empty() ? g : prim::reshape(prim::reduce(Reduction::kSum, g, axes), x.shape());
}

std::vector<Array> reverse_solve(Method method, const prim::Reversal& reversal) {
  const auto& [inputs, saved, results, g, wanted] = reversal;
  const Method mirrored = method == kLower ? kUpper : method == kUpper ? kLower : kSolve;
  const Array of_b = solve_by(mirrored, adjoint(inputs[0]), g[0]);
  Array of_a = prim::matmul(-of_b, adjoint(results[0]));
  if (method != kSolve) {
    const Array offsets = diagonal_offsets(of_a);
    of_a = prim::select(method == kLower ? offsets <= 0 : offsets >= 0, of_a, 0);
  }
  return {summed_like(of_a, inputs[0]), summed_like(of_b, inputs[1])};
}

template <Method kMethod>
std::vector<Array> reverse_by(const prim::Reversal& reversal) {
  return reverse_solve(kMethod, reversal);
}

}  // namespace

Array in_floats(std::vector<Array> operands,
                const std::function<Array(std::span<const Array> operands)>& function) {
  const DType dtype = float_type(operands).result();
  const bool are_floats =
      std::ranges::all_of(operands, [](const Array& x) { return is_inexact(x.dtype()); });
  const DType working = are_floats ? dtype : widest_like(dtype, operands[0].device());
  for (Array& x : operands) x = prim::cast_exactly(refuse_halves(x), working);
  return prim::cast(function(operands), dtype);
}

Array eliminate(Method method, std::span<const Array> operands) {
  if (is_complex(operands[0].dtype())) {
    return eliminate_complex(method, prim::stop_gradient(operands.front()),
                             prim::stop_gradient(operands.back()));
  }
  return prim::eliminate({method, OpScope::current()}, operands);
}

Array solve_by(Method method, const Array& a, const Array& b) {
  const std::array operands = {a, b};
  const prim::PlainBackward backward = method == kLower   ? reverse_by<kLower>
                                       : method == kUpper ? reverse_by<kUpper>
                                                          : reverse_by<kSolve>;
  return prim::with_plain_derivative(eliminate(method, operands), operands, backward);
}

Array solve_system(const ArrayLike& a, const ArrayLike& b,
                   const std::function<Array(const Array& a, const Array& b)>& solver) {
  const prim::CommonType type = float_type({a, b});
  const Array matrices = refuse_halves(as_square_matrices(type.typed(a)));
  const Array given = refuse_halves(type.typed(b));
  const Array x = in_floats({matrices, as_right_hand_sides(given, matrices)},
                            [&](std::span<const Array> both) { return solver(both[0], both[1]); });
  return type.round(given.ndim() == 1 ? x(ellipsis, 0) : x);
}

}  // namespace weft::detail

#include "weft/ops/linalg/cholesky.h"

#include <span>
#include <vector>

#include "weft/array/host.h"
#include "weft/array/prim.h"
#include "weft/ops/linalg/elimination.h"
#include "weft/ops/linalg/generated/scopes.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::linalg {

using detail::adjoint;
using detail::Method;
using detail::self_adjoint;
using detail::solve_by;
namespace prim = detail::prim;

namespace {

// The input is self-adjoint, so only that part of its cotangent counts.
std::vector<Array> reverse_cholesky(const prim::Reversal& reversal) {
  const Array upper = adjoint(reversal.results[0]);
  const Array core = self_adjoint(prim::matmul(upper, reversal.cotangents[0])) / 2;
  return {solve_by(Method::kUpper, upper, adjoint(solve_by(Method::kUpper, upper, core)))};
}

Array lower_factor(std::span<const Array> a) {
  Array lower = detail::eliminate(Method::kCholesky, a);
  if (!detail::is_tracked(a[0])) return lower;
  const Array whole = self_adjoint(a[0]);
  return prim::with_plain_derivative(lower, {&whole, 1}, reverse_cholesky);
}

}  // namespace

Array cholesky(const ArrayLike& a, const CholeskyOptions& options) {
  const auto scope = scope_of::cholesky(a, options);
  const auto mirrored = [&](const Array& x) { return options.upper ? adjoint(x) : x; };
  const Array x = mirrored(detail::as_square_matrices(prim::unrounded(a)));
  return prim::round_for(a, mirrored(detail::in_floats({x}, lower_factor)));
}

Array cho_solve(const ArrayLike& c, const ArrayLike& b, const ChoSolveOptions& options) {
  const auto scope = scope_of::cho_solve(c, b, options);
  return detail::solve_system(c, b, [&](const Array& factor, const Array& sides) {
    const Array lower = options.lower ? factor : adjoint(factor);
    return solve_by(Method::kUpper, adjoint(lower), solve_by(Method::kLower, lower, sides));
  });
}

}  // namespace weft::linalg

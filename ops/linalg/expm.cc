// Scaling and squaring, after Higham (2005) and Al-Mohy and Higham (2009).

#include "weft/ops/linalg/expm.h"

#include <array>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "weft/array/prim.h"
#include "weft/graph/loops.h"
#include "weft/ops/linalg/elimination.h"
#include "weft/ops/linalg/generated/scopes.h"
#include "weft/ops/linalg/matrices.h"

namespace weft::linalg {

using detail::Reduction;
using enum detail::ScalarOp;
namespace prim = detail::prim;

namespace {

struct Approximation {
  int degree;          // Odd.
  double radius;       // The size of matrix up to which it is exact but for rounding.
  int most_squarings;  // Enough for any finite matrix.
};

constexpr Approximation kForFloat32 = {7, 2, std::numeric_limits<float>::max_exponent};
constexpr Approximation kForFloat64 = {13, 4.25, std::numeric_limits<double>::max_exponent};

// A bound on how fast the powers of each matrix grow, with two axes of extent one. For a triangular
// matrix it may be far below the norm, which would ask for needless squarings that lose digits.
Array growth_rate(const Array& a) {
  const Array magnitudes = prim::map(kAbsolute, a);
  Array sums = prim::reduce(Reduction::kSum, magnitudes, {a.ndim() - 2}, /*keepdims=*/true);
  const Array norm = detail::largest(sums, a.ndim() - 1);
  const auto root_of_norm = [&](int power) {
    return prim::map(kPower, detail::largest(sums, a.ndim() - 1), 1.0 / power);
  };
  for (int power = 2; power <= 4; ++power) sums = prim::matmul(sums, magnitudes);
  const Array fourth = root_of_norm(4);
  sums = prim::matmul(prim::matmul(sums, magnitudes), magnitudes);
  return prim::map(kFmin, prim::map(kMaximum, fourth, root_of_norm(6)), norm);
}

// p(a) / p(-a), the diagonal Padé approximant.
Array pade(const Array& a, int degree) {
  double coefficient = 1;
  int k = 0;
  const auto next_coefficient = [&] {
    ++k;
    return coefficient *= static_cast<double>(degree - k + 1) / (k * (2 * degree - k + 1));
  };
  const Array square = prim::matmul(a, a);
  Array even = detail::identity_for(a);
  Array odd = even * next_coefficient();
  for (Array power = square;; power = prim::matmul(power, square)) {
    even = even + power * next_coefficient();
    odd = odd + power * next_coefficient();
    if (k == degree) break;
  }
  odd = prim::matmul(a, odd);
  return detail::eliminate(detail::Method::kSolve, std::array{even - odd, even + odd});
}

Array scale_and_square(const Array& a, const Approximation& approximation) {
  const auto [degree, radius, most] = approximation;
  const Array rate = growth_rate(a);
  const Array wanted = prim::map(kCeil, prim::map(kLog2, rate / radius));
  const Array squarings = prim::select((rate > radius) & (rate < inf), wanted, 0);
  const Array small = prim::select(rate < inf, a * prim::map(kExp2, -squarings), nan);

  using State = std::pair<Array, Array>;  // The matrices, and the squarings that each has left.
  const auto any_left = [](const State& state) {
    return prim::reduce(Reduction::kSum, prim::ravel(state.second > 0), {0});
  };
  const auto square = [](const State& state) {
    const auto& [x, left] = state;
    return State(prim::select(left > 0, prim::matmul(x, x), x), left - 1);
  };
  return while_loop(any_left, square, State(pade(small, degree), squarings), {.max_steps = most})
      .first;
}

Array exponential(std::span<const Array> a);

// The exponential of [[a, e], [0, a]] has the derivative in the direction e in that same corner.
std::vector<Array> reverse_expm(const prim::Reversal& reversal) {
  const Array a = detail::adjoint(reversal.inputs[0]);
  const Array zeros = prim::broadcast(prim::constant(0, a.dtype(), a.device()), a.shape());
  const int last = a.ndim() - 1;
  const std::array rows = {prim::concatenate(std::array{a, reversal.cotangents[0]}, last),
                           prim::concatenate(std::array{zeros, a}, last)};
  const int64_t n = a.shape(-1);
  const Array whole = exponential(std::array{prim::concatenate(rows, last - 1)});
  return {whole(ellipsis, slice(n), slice(n, none))};
}

Array exponential(std::span<const Array> a) {
  // Each squaring doubles the rounding error.
  const Array wide = detail::in_widest(prim::stop_gradient(a[0]));
  const bool is_single = detail::real_dtype(a[0].dtype()) == float32;
  const Array values =
      prim::cast(scale_and_square(wide, is_single ? kForFloat32 : kForFloat64), a[0].dtype());
  return prim::with_plain_derivative(values, a, reverse_expm);
}

}  // namespace

Array expm(const ArrayLike& A) {
  const auto scope = scope_of::expm(A);
  const Array x = detail::as_square_matrices(prim::unrounded(A));
  return prim::round_for(A, detail::in_floats({x}, exponential));
}

}  // namespace weft::linalg

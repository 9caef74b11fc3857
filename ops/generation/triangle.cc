#include "weft/ops/generation/triangle.h"

#include <algorithm>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/generation/generated/scopes.h"

namespace weft {

using detail::message;
using detail::OpScope;
namespace prim = detail::prim;

namespace {

enum class Half : uint8_t { kLower, kUpper };

// The mask is constant along each diagonal, so it is a view of one bool for each of them. As in
// NumPy, a negative extent counts as zero.
Array mask(Half half, int64_t rows, int64_t columns, int64_t k, Device device) {
  if (rows <= 0 || columns <= 0) {
    return prim::broadcast(prim::constant(false, bool_, device),
                           {std::max<int64_t>(rows, 0), std::max<int64_t>(columns, 0)});
  }
  const Array diagonals = prim::iota(detail::checked_add(rows - 1, columns), device) - (rows - 1);
  const Array kept = half == Half::kLower ? diagonals <= k : diagonals >= k;
  return prim::flip_axis(prim::window(kept, {.axis = 0}, columns), 0);
}

Array keep(Half half, const Array& m, int64_t k) {
  if (m.ndim() == 0) throw DTypeError("needs at least one axis, got a scalar");
  const int64_t rows = m.shape(m.ndim() == 1 ? -1 : -2);
  return prim::select(mask(half, rows, m.shape(-1), k, m.device()), m, false);
}

TriangleIndices places(Half half, int64_t rows, int64_t columns, int64_t k, Device device) {
  const std::vector<Array> found = prim::nonzero(mask(half, rows, columns, k, device));
  return {found[0], found[1]};
}

TriangleIndices places_in(Half half, const Array& matrix, int64_t k) {
  if (matrix.ndim() != 2) {
    throw ShapeError(message("expected a matrix, got shape {}", matrix.shape()));
  }
  return places(half, matrix.shape(0), matrix.shape(1), k, matrix.device());
}

}  // namespace

Array tri(Int N, std::optional<Int> M, Int k, std::optional<DType> dtype) {
  const OpScope scope("tri");
  const Array lower = mask(Half::kLower, N, M.value_or(N), k, detail::current_device());
  return prim::cast(lower, dtype.value_or(detail::default_float()));
}

Array tri(Int N, std::optional<Int> M, DType dtype) { return tri(N, M, 0, dtype); }

Array tri(Int N, DType dtype) { return tri(N, N, 0, dtype); }

Array tril(const ArrayLike& m, Int k) {
  const auto scope = scope_of::tril(m, k);
  return keep(Half::kLower, m.array(), k);
}

Array triu(const ArrayLike& m, Int k) {
  const auto scope = scope_of::triu(m, k);
  return keep(Half::kUpper, m.array(), k);
}

TriangleIndices tril_indices(Int n, Int k, std::optional<Int> m) {
  const OpScope scope("tril_indices");
  return places(Half::kLower, n, m.value_or(n), k, detail::current_device());
}

TriangleIndices triu_indices(Int n, Int k, std::optional<Int> m) {
  const OpScope scope("triu_indices");
  return places(Half::kUpper, n, m.value_or(n), k, detail::current_device());
}

TriangleIndices tril_indices_from(const ArrayLike& arr, Int k) {
  const OpScope scope("tril_indices_from");
  return places_in(Half::kLower, arr.array(), k);
}

TriangleIndices triu_indices_from(const ArrayLike& arr, Int k) {
  const OpScope scope("triu_indices_from");
  return places_in(Half::kUpper, arr.array(), k);
}

}  // namespace weft

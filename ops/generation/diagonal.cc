#include "weft/ops/generation/diagonal.h"

#include <algorithm>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/fold.h"
#include "weft/ops/common/main_diagonal.h"
#include "weft/ops/generation/generated/scopes.h"

namespace weft {

using detail::message;
using detail::OpScope;
namespace prim = detail::prim;

namespace {

// Where diagonal `k` of a matrix starts, and how long it is.
struct Diagonal {
  Diagonal(int64_t rows, int64_t columns, int64_t k) {
    if (k <= -rows || k >= columns) return;
    row = std::max<int64_t>(-k, 0);
    column = std::max<int64_t>(k, 0);
    length = std::min(rows - row, columns - column);
  }

  // Its elements among those of flattened matrices, which lie along the last of `ndim` axes.
  detail::Subarray in_flattened(int ndim, int64_t columns) const {
    detail::Subarray region = prim::whole_region(ndim);
    region.start.back() = row * columns + column;
    region.step.back() = length > 1 ? columns + 1 : 1;
    return region;
  }

  int64_t row = 0;
  int64_t column = 0;
  int64_t length = 0;
};

// A matrix of zeros with `values`, which broadcast, on diagonal `k`.
Array embed(const Array& values, int64_t rows, int64_t columns, int64_t k) {
  const Shape shape = {rows, columns};
  const int64_t size = detail::checked_size(shape, values.dtype().itemsize());
  const Diagonal line(rows, columns, k);
  Array flat = full(size, detail::array_beside(values, 0, values.dtype()));
  prim::update_slice(flat, line.in_flattened(1, columns), prim::broadcast(values, {line.length}));
  return prim::reshape(flat, shape);
}

// Diagonal `k` of the last two axes as a view, if their strides let them be flattened.
std::optional<Array> view_diagonal(const Array& x, int64_t k) {
  const int64_t rows = x.shape(-2);
  const int64_t columns = x.shape(-1);
  Shape shape = detail::sub_shape(x.shape(), 0, x.ndim() - 1);
  shape.back() = rows * columns;
  if (!prim::layout_of(x).reshaped(shape)) return none;
  const Array flat = prim::reshape(x, shape);
  const Diagonal line(rows, columns, k);
  shape.back() = line.length;
  return prim::subarray(flat, line.in_flattened(flat.ndim(), columns), shape);
}

Array gather_diagonal(const Array& x, int64_t k) {
  const Diagonal line(x.shape(-2), x.shape(-1), k);
  const Array steps = prim::iota(line.length, x.device());
  const Array index[] = {steps + line.row, steps + line.column};
  return prim::gather(x, index, x.ndim() - 2);
}

}  // namespace

Array eye(Int N, std::optional<Int> M, Int k, std::optional<DType> dtype) {
  const OpScope scope("eye");
  return embed(ones({}, dtype), N, M.value_or(N), k);
}

Array eye(Int N, std::optional<Int> M, DType dtype) { return eye(N, M, 0, dtype); }

Array eye(Int N, DType dtype) { return eye(N, N, 0, dtype); }

Array identity(Int n, std::optional<DType> dtype) {
  const OpScope scope("identity");
  return eye(n, n, 0, dtype);
}

Array diag(const ArrayLike& v, Int k) {
  const auto scope = scope_of::diag(v, k);
  const Array x = v.array();
  if (x.ndim() == 1) return diagflat(x, k);
  if (x.ndim() == 2) return diagonal(x, k);
  throw ShapeError(message("expected a vector or a matrix, got shape {}", x.shape()));
}

Array diagflat(const ArrayLike& v, Int k) {
  const auto scope = scope_of::diagflat(v, k);
  const Array values = prim::ravel(v.array());
  const int64_t n = detail::checked_add(values.size(), detail::checked_multiply(k, k < 0 ? -1 : 1));
  return embed(values, n, n, k);
}

Array diagonal(const ArrayLike& a, Int offset, Int axis1, Int axis2) {
  const auto scope = scope_of::diagonal(a, offset, axis1, axis2);
  const Array x = a.array();
  if (x.ndim() < 2) throw ShapeError(message("needs at least two axes, got shape {}", x.shape()));
  const detail::Dims pair = detail::normalize_axes({axis1.value, axis2.value}, x.ndim());
  detail::Dims order;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (!pair.contains(axis)) order.push_back(axis);
  }
  order.append(pair);
  const Array matrices = prim::transpose(x, order);
  const int64_t k = std::max<int64_t>(offset, -INT64_MAX);
  if (auto view = view_diagonal(matrices, k)) return *view;
  if (auto view = view_diagonal(prim::swap_axes(matrices, x.ndim() - 2, x.ndim() - 1), -k)) {
    return *view;
  }
  return gather_diagonal(matrices, k);
}

Array trace(const ArrayLike& a, Int offset, Int axis1, Int axis2, const DTypeOptions& options) {
  const auto scope = scope_of::trace(a, offset, axis1, axis2, options);
  return prim::rounding_once(a, options.dtype, [&](const Array& x) {
    const Array line = diagonal(x, offset, axis1, axis2);
    return prim::reduce(detail::Reduction::kSum, detail::as_terms(line, options.dtype),
                        {line.ndim() - 1});
  });
}

std::vector<Array> diag_indices(Int n, Int ndim) {
  const OpScope scope("diag_indices");
  if (ndim > detail::kMaxRank) {
    throw ValueError(message("ndim is at most {}, got {}", detail::kMaxRank, ndim.value));
  }
  return std::vector<Array>(std::max<int64_t>(ndim, 0), arange(n.value, int64));
}

std::vector<Array> diag_indices_from(const ArrayLike& arr) {
  const auto scope = scope_of::diag_indices_from(arr);
  const Shape shape = prim::shape_of(arr);
  detail::check_has_main_diagonal(shape);
  return diag_indices(shape[0], shape.size());
}

}  // namespace weft

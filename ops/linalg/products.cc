#include "weft/ops/linalg/products.h"

#include "weft/array/prim.h"
#include "weft/ops/generation/diagonal.h"
#include "weft/ops/linalg/generated/scopes.h"
#include "weft/ops/manipulation/transpose.h"

namespace weft::linalg {

using detail::message;
namespace prim = detail::prim;

Array matmul(const ArrayLike& x1, const ArrayLike& x2) {
  const auto scope = scope_of::matmul(x1, x2);
  return weft::matmul(x1, x2);
}

Array multi_dot(const Arrays& arrays) {
  const auto scope = scope_of::multi_dot(arrays);
  return weft::multi_dot(arrays);
}

Array tensordot(const ArrayLike& x1, const ArrayLike& x2, const TensordotOptions& options) {
  const auto scope = scope_of::tensordot(x1, x2, options);
  return weft::tensordot(x1, x2, options.axes);
}

Array vecdot(const ArrayLike& x1, const ArrayLike& x2, const VectorAxisOptions& options) {
  const auto scope = scope_of::vecdot(x1, x2, options);
  return weft::vecdot(x1, x2, {.axis = options.axis});
}

Array cross(const ArrayLike& x1, const ArrayLike& x2, const VectorAxisOptions& options) {
  const auto scope = scope_of::cross(x1, x2, options);
  return weft::cross(x1, x2, {.axis = options.axis});
}

Array outer(const ArrayLike& x1, const ArrayLike& x2) {
  const auto scope = scope_of::outer(x1, x2);
  const Shape shapes[] = {prim::shape_of(x1), prim::shape_of(x2)};
  if (shapes[0].size() != 1 || shapes[1].size() != 1) {
    throw ShapeError(message("needs vectors, got shapes {} and {}", shapes[0], shapes[1]));
  }
  return weft::outer(x1, x2);
}

Array diagonal(const ArrayLike& x, const DiagonalOptions& options) {
  const auto scope = scope_of::diagonal(x, options);
  return weft::diagonal(x, options.offset, -2, -1);
}

Array trace(const ArrayLike& x, const TraceOptions& options) {
  const auto scope = scope_of::trace(x, options);
  return weft::trace(x, options.offset, -2, -1, {.dtype = options.dtype});
}

Array matrix_transpose(const ArrayLike& x) {
  const auto scope = scope_of::matrix_transpose(x);
  return weft::matrix_transpose(x);
}

}  // namespace weft::linalg

// Apart from the other samplers, so that they need no linear algebra.

#include <cstdint>

#include "weft/array/prim.h"
#include "weft/ops/generation/draw.h"
#include "weft/ops/generation/generated/scopes.h"
#include "weft/ops/generation/random.h"
#include "weft/ops/linalg/decompose.h"

namespace weft::random {

using detail::required;
namespace prim = detail::prim;

Array Generator::multivariate_normal(const Ints& size, const MultivariateNormalOptions& options) {
  const auto scope = scope_of::multivariate_normal(size, options);
  const detail::Draw draw(size, {&required(options.mean, "mean"), &required(options.cov, "cov")},
                          options.dtype);
  const Array mean = draw.vectors(options.mean, "mean");
  const Array cov = options.cov.array(draw.working());
  const int64_t n = mean.shape(-1);
  if (cov.shape() != Shape{n, n}) {
    throw ShapeError(detail::message("cov must have shape ({}, {}), got {}", n, n, cov.shape()));
  }
  const Array mixing = prim::swap_axes(linalg::cholesky(cov), 0, 1);
  const Array white = standard_normal(draw.shape_with(n), {.dtype = draw.working()});
  const Array rows = prim::matmul(prim::reshape(white, {white.size() / n, n}), mixing);
  return draw.round(prim::reshape(rows, white.shape()) + mean);
}

}  // namespace weft::random

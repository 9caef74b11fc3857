#include "weft/ops/generation/vander.h"

#include "weft/array/prim.h"
#include "weft/ops/generation/generated/scopes.h"

namespace weft {

namespace prim = detail::prim;

Array vander(const ArrayLike& x, std::optional<Int> N, const VanderOptions& options) {
  const auto scope = scope_of::vander(x, N, options);
  const Array points = prim::unrounded(x);
  if (points.ndim() != 1) {
    throw ShapeError(detail::message("x must be a vector, got shape {}", points.shape()));
  }
  const Array column =
      prim::cast(prim::insert_axis(points, 1),
                 prim::promotion_of(points).add_default(detail::default_int()).result());
  const Array exponents = prim::iota(N.value_or(points.size()), points.device());
  const Array powers =
      prim::scan(detail::Reduction::kProd, prim::select(exponents == 0, 1, column), 1);
  return prim::round_for(x, options.increasing ? powers : prim::flip_axis(powers, 1));
}

}  // namespace weft

#include "weft/ops/fft/frequencies.h"

#include "weft/array/prim.h"
#include "weft/ops/fft/generated/scopes.h"
#include "weft/ops/manipulation/rearrange.h"

namespace weft::fft {
namespace {

namespace prim = detail::prim;

Array counting(Int n, int64_t count) {
  if (n < 1) throw ValueError(detail::message("n must be positive, got {}", n.value));
  return prim::iota(count, detail::current_device());
}

Array per_unit(const Array& cycles, Int n, const ArrayLike& d) {
  const DType wide = prim::widest_float(cycles.device());
  const DType dtype = prim::promotion_of(d).at_least_default_float().result();
  const Array spacing = d.array(detail::promote(wide, dtype));
  return prim::cast(prim::cast(cycles, wide) / (spacing * n.value), dtype);
}

Array shifted(const Array& x, const Axes& axes, int sign) {
  const Shape dims = axes.is_none() ? Shape(detail::normalize_axes(none, x.ndim())) : axes.values();
  Shape shifts;
  for (const int64_t dim : dims) shifts.push_back(sign * (x.shape(dim) / 2));
  return roll(x, shifts, dims);
}

}  // namespace

Array fftfreq(Int n, const ArrayLike& d) {
  const auto scope = scope_of::fftfreq(n, d);
  const Array index = counting(n, n);
  return per_unit(prim::select(index < (n + 1) / 2, index, index - n.value), n, d);
}

Array rfftfreq(Int n, const ArrayLike& d) {
  const auto scope = scope_of::rfftfreq(n, d);
  return per_unit(counting(n, n / 2 + 1), n, d);
}

Array fftshift(const ArrayLike& x, const Axes& axes) {
  const auto scope = scope_of::fftshift(x, axes);
  return shifted(x.array(), axes, 1);
}

Array ifftshift(const ArrayLike& x, const Axes& axes) {
  const auto scope = scope_of::ifftshift(x, axes);
  return shifted(x.array(), axes, -1);
}

}  // namespace weft::fft

#include "weft/ops/generation/window.h"

#include <algorithm>
#include <cmath>

#include "weft/array/base/function_ref.h"
#include "weft/array/prim.h"
#include "weft/ops/common/bessel.h"

namespace weft {

using detail::OpScope;
using enum detail::ScalarOp;
namespace prim = detail::prim;

namespace {

// Samples `profile` at `count` points from -1 to 1. One point alone is the peak.
Array taper(int64_t count, detail::FunctionRef<Array(const Array&)> profile) {
  if (count <= 1) return ones(std::max<int64_t>(count, 0));
  const Device device = detail::current_device();
  const Array index = prim::cast(prim::iota(count, device), prim::widest_float(device));
  return prim::cast(profile((index * 2 - (count - 1)) / (count - 1)), detail::default_float());
}

}  // namespace

Array bartlett(Int M) {
  const OpScope scope("bartlett");
  return taper(M, [](const Array& t) { return 1 - prim::map(kAbsolute, t); });
}

Array blackman(Int M) {
  const OpScope scope("blackman");
  return taper(M, [](const Array& t) {
    return 0.42 + 0.5 * prim::map(kCos, pi * t) + 0.08 * prim::map(kCos, 2 * pi * t);
  });
}

Array hamming(Int M) {
  const OpScope scope("hamming");
  return taper(M, [](const Array& t) { return 0.54 + 0.46 * prim::map(kCos, pi * t); });
}

Array hanning(Int M) {
  const OpScope scope("hanning");
  return taper(M, [](const Array& t) { return 0.5 + 0.5 * prim::map(kCos, pi * t); });
}

Array kaiser(Int M, double beta) {
  const OpScope scope("kaiser");
  return taper(M, [beta](const Array& t) {
    const Array peak = prim::constant(std::abs(beta), t.dtype(), t.device());
    const Array height = prim::map(kSqrt, (1 - t) * (1 + t));
    // i0(peak * height) / i0(peak), with the exponentials that might overflow divided on paper.
    return detail::scaled_bessel_i0(peak * height) / detail::scaled_bessel_i0(peak) *
           prim::map(kExp, -peak * t * t / (1 + height));
  });
}

}  // namespace weft

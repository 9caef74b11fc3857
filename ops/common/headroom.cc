#include "weft/ops/common/headroom.h"

#include <utility>

namespace weft::detail {
namespace {

using enum ScalarOp;

// Of float32.
constexpr int kFractionBits = 23;
constexpr int kExponentBias = 127;

// A series' largest magnitude is brought within 2^-30 and 2^31. Then 2^31 products of three
// elements have a finite sum, and the square of the largest one's last bit is a normal number.
constexpr int kSafeExponent = 30;

Array power_of_two(const Array& biased_exponent) {
  return prim::bitcast(biased_exponent << kFractionBits, float32);
}

}  // namespace

Scaled::Scaled(Array x, const Dims& axes) : x_(std::move(x)) {
  if (prim::widest_float(x_.device()) == float64 || x_.size() == 0) return;
  const Array magnitudes = prim::map(kAbsolute, widen(prim::stop_gradient(x_)));
  const Array peak = prim::reduce(Reduction::kFmax, magnitudes, axes, /*keepdims=*/true);
  const Array is_scalable = (peak > 0) & (peak < inf);
  const Array exponent = prim::bitcast(prim::select(is_scalable, peak, 1), uint32) >> kFractionBits;
  const Array safe =
      prim::map(kMinimum, prim::map(kMaximum, exponent, kExponentBias - kSafeExponent),
                kExponentBias + kSafeExponent);
  factors_ = Factors{.forward = power_of_two(kExponentBias + safe - exponent),
                     .back = power_of_two(kExponentBias + exponent - safe)};
}

Array Scaled::values() const { return factors_ ? widen(x_) * factors_->forward : widen(x_); }

Array Scaled::centered(const std::function<Array(const Array&)>& mean_of) const {
  const Array mean = mean_of(values());
  if (mean.dtype() == float64) return values() - mean;
  // The corrected two-pass algorithm: the mean's rounding error may be as large as the spread.
  const Array residue = mean_of(values() - mean);
  return values() - mean - residue;
}

Array Scaled::unscale(const Array& result) const {
  return factors_ ? result * factors_->back : result;
}

}  // namespace weft::detail

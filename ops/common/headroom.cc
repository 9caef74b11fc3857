#include "weft/ops/common/headroom.h"

#include <utility>

#include "weft/ops/common/require.h"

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

Array fold_within_range(Reduction reduction, const Array& x,
                        const std::function<Array(Reduction, const Array&)>& fold) {
  Array result = fold(reduction, x);
  const bool has_room = !is_float(x.dtype()) || prim::widest_float(x.device()) == float64;
  if (reduction != Reduction::kProd || has_room) return result;
  const Array exponents = prim::map(kLog2, prim::map(kAbsolute, prim::stop_gradient(x)));
  const Array fits = prim::map(kAbsolute, fold(Reduction::kSum, exponents)) < kExponentBias - 2;
  const Array magnitude = prim::map(kAbsolute, result);
  return require(~fits | ((magnitude > 0) & (magnitude < inf)),
                 "a partial product leaves the range of float32, and the device has no float64; "
                 "add logarithms instead",
                 result);
}

Scaled::Scaled(Array x, const Dims& axes) : x_(std::move(x)), axes_(axes) {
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

Array Scaled::scale(const Array& x) const {
  return factors_ ? widen(x) * factors_->forward : widen(x);
}

Array Scaled::values() const { return scale(x_); }

Array Scaled::centered(const std::function<Array(const Array&)>& mean_of) const {
  if (prim::widest_float(x_.device()) == float64) return values() - mean_of(values());
  // Integers are brought near zero before float32 rounds them.
  const bool has_offset = factors_ && Promotion().add(x_.dtype()).is_rounded_by(float32);
  const Array offset = has_offset ? prim::reduce(Reduction::kMin, x_, axes_, true) : Array();
  const auto terms = [&] { return scale(has_offset ? prim::wide_difference(x_, offset) : x_); };
  // The corrected two-pass algorithm: the mean's rounding error may be as large as the spread.
  const Array mean = mean_of(terms());
  const Array residue = mean_of(terms() - mean);
  return terms() - mean - residue;
}

Array Scaled::unscale(const Array& result) const {
  return factors_ ? result * factors_->back : result;
}

}  // namespace weft::detail

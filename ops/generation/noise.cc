#include "weft/ops/generation/noise.h"

#include <array>

#include "weft/array/prim.h"
#include "weft/ops/common/series.h"

namespace weft::detail {

using enum ScalarOp;
using prim::map;
using prim::select;

Array FoldedUniform::value() const { return select(is_upper, 1 - tail, tail); }

Array FoldedUniform::complement() const { return select(is_upper, tail, 1 - tail); }

Array FoldedUniform::signed_by_half(const Array& magnitude) const {
  return select(is_upper, magnitude, -magnitude);
}

Array Noise::word() {
  if (spare_word_) return *std::exchange(spare_word_, std::nullopt);
  const Array bits =
      count_ == 0 ? keys_ : prim::threefry(keys_, prim::constant(count_, uint64, keys_.device()));
  ++count_;
  if (dtype_ == float64) return prim::bitcast(bits, int64);
  spare_word_ = prim::bitcast(prim::cast(bits, uint32), int32);
  return prim::bitcast(prim::cast(bits >> 32, uint32), int32);
}

// It leaves the sign unused.
Array Noise::fraction_of(const Array& word) const {
  const int64_t cells = int64_t{1} << (dtype_ == float64 ? 53 : 31);
  return (prim::cast(word & (cells - 1), dtype_) + 0.5) * (1 / static_cast<double>(cells));
}

Array Noise::uniform() { return fraction_of(word()); }

FoldedUniform Noise::folded() {
  const Array bits = word();
  return {.tail = fraction_of(bits) * 0.5, .is_upper = bits < 0};
}

Array Noise::exponential() {
  const auto [tail, is_upper] = folded();
  return -select(is_upper, map(kLog, tail), map(kLog1p, -tail));
}

// Box and Muller's transform, which gives two at a time.
Array Noise::normal() {
  if (spare_normal_) return *std::exchange(spare_normal_, std::nullopt);
  const Array radius = map(kSqrt, map(kLog, uniform()) * -2);
  const Array angle = uniform() * (2 * pi);
  spare_normal_ = radius * map(kSin, angle);
  return radius * map(kCos, angle);
}

Array log1pmx(const Array& x) {
  constexpr std::array kTaylor = {-1.0 / 2, 1.0 / 3, -1.0 / 4, 1.0 / 5, -1.0 / 6};
  return select(map(kAbsolute, x) < 1.0 / 32, x * x * horner<double>(kTaylor, x),
                map(kLog1p, x) - x);
}

}  // namespace weft::detail

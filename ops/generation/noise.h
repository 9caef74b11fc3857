#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "weft/array/array.h"

namespace weft::detail {

// A number that is uniform between 0 and 1, with as many digits near 1 as near 0.
struct FoldedUniform {
  Array tail;      // Its distance from the nearer end, in (0, 1/2].
  Array is_upper;  // Whether that end is 1.

  Array value() const;
  Array complement() const;
  // `magnitude`, negated in the lower half.
  Array signed_by_half(const Array& magnitude) const;
};

// Any number of independent arrays of float32 or float64, from one draw of a generator's bits. The
// bits of each element are the key of a stream of its own. So a sampler advances the generator
// once, however many numbers it needs.
class Noise {
 public:
  Noise(Array bits, DType dtype) : keys_(std::move(bits)), dtype_(dtype) {}

  // In (0, 1].
  Array uniform();
  FoldedUniform folded();
  // Of mean 1, and never 0.
  Array exponential();
  Array normal();

 private:
  // Signed integers of the dtype's width.
  Array word();
  Array fraction_of(const Array& word) const;

  Array keys_;
  DType dtype_;
  uint64_t count_ = 0;
  std::optional<Array> spare_word_;
  std::optional<Array> spare_normal_;
};

// `log1p(x) - x`, accurate near zero. The tests of the rejection samplers are made of it.
Array log1pmx(const Array& x);

}  // namespace weft::detail

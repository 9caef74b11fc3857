#pragma once

#include <functional>
#include <optional>

#include "weft/array/make.h"
#include "weft/array/prim.h"

// How a composition keeps its intermediate values from overflowing, vanishing or drifting: it
// computes them with room to spare, and rounds once at the end.
namespace weft::detail {

// The widest float of the device of `x`, or the complex dtype of that if `x` is complex.
inline DType widest_like(const Array& x) {
  const DType wide = prim::widest_float(x.device());
  return is_complex(x.dtype()) ? complex_dtype(wide) : wide;
}

inline Array widen(const Array& x) { return prim::cast(x, widest_like(x)); }

// `widen` for a value that may cancel against another, so that an integer must not be rounded.
inline Array widen_exactly(const Array& x) { return prim::cast_exactly(x, widest_like(x)); }

// `widen` for floats. Integers wrap, which harms no sum or product that fits.
inline Array widen_float(const Array& x) { return is_inexact(x.dtype()) ? widen(x) : x; }

// What to divide two floats by so that their difference is finite if they are: 2 or 1.
inline Array span_divisor(const Array& a, const Array& b) {
  const Array span = prim::map(ScalarOp::kAbsolute, b - a);
  return prim::cast(span == inf, span.dtype()) + 1;
}

// `fold(reduction, x)`. Without float64, a partial product may leave the range of float32 though
// the whole one fits. That is a ValueError, which may come late.
Array fold_within_range(Reduction reduction, const Array& x,
                        const std::function<Array(Reduction, const Array&)>& fold);

// An array, made ready for sums of its elements, their squares or their products along some axes.
// Float64 has room for those of any narrower dtype. On a device without it, a series of very large
// or very small elements is scaled by a power of two instead, which takes one more pass.
class Scaled {
 public:
  Scaled(Array x, const Dims& axes);

  // Widened and scaled.
  Array values() const;

  // `values()` less their mean, which `mean_of` takes along the axes, keeping them.
  Array centered(const std::function<Array(const Array&)>& mean_of) const;

  // Undoes the scaling in a result that keeps the axes, and is proportional to the values.
  Array unscale(const Array& result) const;

 private:
  struct Factors {
    Array forward;
    Array back;
  };

  Array scale(const Array& x) const;

  Array x_;
  Dims axes_;
  std::optional<Factors> factors_;
};

}  // namespace weft::detail

#include "weft/array/prim/fourier.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "weft/array/prim/move.h"
#include "weft/array/prim/reduce.h"
#include "weft/array/prim/roots.h"
#include "weft/array/prim/term.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/runtime/evaluate.h"
#include "weft/array/schedule/backend.h"

namespace weft::detail::prim {
namespace {

// What is left of `n` without its factors up to `largest`.
int64_t rough_part(int64_t n, int64_t largest) {
  for (int64_t factor = 2; factor <= largest; ++factor) {
    while (n % factor == 0) n /= factor;
  }
  return n;
}

// The largest that is no greater than its root.
int64_t middle_divisor(int64_t n) {
  auto divisor = static_cast<int64_t>(std::sqrt(static_cast<double>(n)));
  while (n % divisor != 0) --divisor;
  return divisor;
}

// The first of the lengths 2^a 3^b 5^c that is no less.
int64_t smooth_length(int64_t least) {
  int64_t best = INT64_MAX;
  for (int64_t fives = 1; fives < 2 * least; fives *= 5) {
    for (int64_t odd = fives; odd < 2 * least; odd *= 3) {
      int64_t length = odd;
      while (length < least) length *= 2;
      best = std::min(best, length);
    }
  }
  return best;
}

// `table`, with axes of extent one after it, to line up with `axis` of `x` and those that follow.
Array along(const Array& table, const Array& x, int axis) {
  Shape shape = table.shape();
  shape.resize(x.ndim() - axis, 1);
  return reshape(table, shape);
}

Array scaled(const Array& z, double scale) {
  if (scale == 1) return z;
  return on_parts(z, [&](const Array& x) { return map(ScalarOp::kMultiply, x, scale); });
}

Array zeros_along(const Array& x, int axis, int64_t count) {
  Shape shape = x.shape();
  shape[axis] = count;
  return broadcast(constant(0, x.dtype(), x.device()), shape);
}

// `x` with `axis` as two.
Array folded(const Array& x, int axis, int64_t rows) {
  Shape shape = x.shape();
  shape[axis] /= rows;
  shape.insert_at(axis, rows);
  return reshape(x, shape);
}

// For a device without a kernel.
Array by_matrix(const Array& z, const Fft& fft) {
  const int64_t n = z.shape()[fft.axis];
  const Array lines = move_axis(z, fft.axis, z.ndim() - 1);
  const Array matrix = Roots{n, fft.inverse, z.dtype(), z.device()}.products(n, n);
  const Array product = matmul(reshape(lines, {z.size() / n, n}), matrix);
  return move_axis(reshape(scaled(product, fft.scale), lines.shape()), z.ndim() - 1, fft.axis);
}

// Cooley and Tukey's: the line is a matrix, whose columns are transformed, and then its rows.
Array in_four_steps(const Array& z, int64_t rows, const Fft& fft) {
  const int axis = fft.axis;
  const int64_t n = z.shape()[axis];
  const Array columns = fourier(folded(z, axis, rows), {axis, fft.inverse});
  const Array twiddles = Roots{n, fft.inverse, z.dtype(), z.device()}.products(rows, n / rows);
  const Array turned = in_c_order(Term(columns) * along(twiddles, columns, axis));
  if (!node_of(turned)->abstract) evaluate(node_of(turned));
  return reshape(fourier(swap_axes(turned, axis, axis + 1), fft), z.shape());
}

// Bluestein's: a transform of any length is a convolution with a chirp.
Array by_convolution(const Array& z, const Fft& fft) {
  const int axis = fft.axis;
  const int64_t n = z.shape()[axis];
  const int64_t length = smooth_length(2 * n - 1);
  const Array chirp = Roots{2 * n, fft.inverse, z.dtype(), z.device()}.squares(n);
  const std::array wrapped = {chirp, zeros_along(chirp, 0, length - 2 * n + 1),
                              flip_axis(slice_axis(chirp, 0, 1, n), 0)};
  const Array filter = fourier(conjugate(concatenate(wrapped, 0)),
                               {0, false, fft.scale / static_cast<double>(length)});
  const Term turns = along(chirp, z, axis);
  const std::array padded = {Array(z * turns), zeros_along(z, axis, length - n)};
  const Term spectrum = fourier(concatenate(padded, axis), {axis, false});
  return slice_axis(fourier(spectrum * along(filter, z, axis), {axis, true}), axis, 0, n) * turns;
}

// Two real series can be transformed as one complex one. This takes the terms of that, in order
// and in reverse, to the terms of the real series that interleaves the two, or back.
Parts untangled(const Array& terms, const Fft& fft, bool is_packing) {
  const int64_t half = terms.shape()[fft.axis] - 1;
  const Parts a(terms);
  const Parts b(flip_axis(terms, fft.axis));
  const Parts w(along(Roots{2 * half, fft.inverse, terms.dtype(), terms.device()}.powers(half + 1),
                      terms, fft.axis));
  const Parts odd =
      is_packing ? Parts(-(a.im + b.im), a.re - b.re) : Parts(a.im + b.im, b.re - a.re);
  return {a.re + b.re + (odd.re * w.re - odd.im * w.im),
          a.im - b.im + (odd.re * w.im + odd.im * w.re)};
}

}  // namespace

Array fourier(const Array& z, const Fft& fft) {
  const int64_t n = z.shape()[fft.axis];
  if (n == 1 || z.size() == 0) return copy(scaled(z, fft.scale));
  const int64_t longest = node_of(z)->backend.traits().longest_fft;
  if (n <= longest && rough_part(n, Fft::kLargestFactor) == 1) {
    return Array(apply(fft, std::array{node_of(z)}, z.dtype(), z.shape()));
  }
  if (n <= Fft::kLargestFactor) return by_matrix(z, fft);
  const int64_t rows = middle_divisor(n);
  return rows > 1 ? in_four_steps(z, rows, fft) : by_convolution(z, fft);
}

Array real_fourier(const Array& x, const Fft& fft) {
  const int axis = fft.axis;
  const int64_t n = x.shape()[axis];
  if (n % 2 == 1 || x.size() == 0) {
    return copy(slice_axis(fourier(cast(x, complex_dtype(x.dtype())), fft), axis, 0, n / 2 + 1));
  }
  const Array pairs = folded(x, axis, n / 2);
  const auto each = [&](int first) {
    return drop_axes(slice_axis(pairs, axis + 1, first, first + 1), {axis + 1});
  };
  const Array packed = fourier(complex(each(0), each(1)), {axis, fft.inverse, fft.scale / 2});
  const std::array periodic = {packed, slice_axis(packed, axis, 0, 1)};
  return untangled(concatenate(periodic, axis), fft, /*is_packing=*/false);
}

Array hermitian_fourier(const Array& z, int64_t n, const Fft& fft) {
  const int axis = fft.axis;
  const int64_t half = n / 2;
  // A term that is its own mirror image has no imaginary part.
  const Term place = along(iota(half + 1, z.device()), z, axis);
  const Term is_real = Term(map(ScalarOp::kEqual, place.value(), 0)) |
                       map(ScalarOp::kEqual, place.value(), n % 2 == 0 ? half : 0);
  const Array terms = Parts(real(z), where(is_real, 0, imag(z)));
  if (n % 2 == 1 || z.size() == 0) {
    const std::array whole = {terms,
                              conjugate(flip_axis(slice_axis(terms, axis, 1, n - half), axis))};
    return copy(real(fourier(concatenate(whole, axis), fft)));
  }
  const Array packed = slice_axis(untangled(terms, fft, /*is_packing=*/true), axis, 0, half);
  const Parts pairs(insert_axis(fourier(packed, fft), axis + 1));
  Shape shape = z.shape();
  shape[axis] = n;
  return reshape(concatenate(std::array<Array, 2>{pairs.re, pairs.im}, axis + 1), shape);
}

}  // namespace weft::detail::prim

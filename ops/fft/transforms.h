#pragma once

#include <optional>
#include <string_view>

#include "weft/array/array.h"

// Discrete Fourier transforms of any length, in time n log n. They compute in the precision of the
// array, and half floats in float32.
//
// `n`, or `s` for several axes, is the length of the transform: the array is cut to it, or padded
// with zeros. `norm` says which direction is divided by the length: "backward", "forward", or
// "ortho" for the root of it in both.
namespace weft::fft {

// The transform along one axis: term `k` sums `a[j] * exp(-2 pi i j k / n)`.
Array fft(const ArrayLike& a, std::optional<Int> n = none, Int axis = -1,
          std::string_view norm = "backward");

// The inverse of `fft`.
Array ifft(const ArrayLike& a, std::optional<Int> n = none, Int axis = -1,
           std::string_view norm = "backward");

// The first `n / 2 + 1` terms of the transform of a real array. The others are their conjugates.
Array rfft(const ArrayLike& a, std::optional<Int> n = none, Int axis = -1,
           std::string_view norm = "backward");

// The inverse of `rfft`. `n` is the length of the result, which by default is even.
Array irfft(const ArrayLike& a, std::optional<Int> n = none, Int axis = -1,
            std::string_view norm = "backward");

// The real transform of a series with Hermitian symmetry, of which `a` is the first half.
Array hfft(const ArrayLike& a, std::optional<Int> n = none, Int axis = -1,
           std::string_view norm = "backward");

// The inverse of `hfft`.
Array ihfft(const ArrayLike& a, std::optional<Int> n = none, Int axis = -1,
            std::string_view norm = "backward");

// `fft` along several axes: by default all, or with `s` the last ones. A length of -1 is the
// array's.
Array fftn(const ArrayLike& a, const Axes& s = none, const Axes& axes = none,
           std::string_view norm = "backward");

// The inverse of `fftn`.
Array ifftn(const ArrayLike& a, const Axes& s = none, const Axes& axes = none,
            std::string_view norm = "backward");

// `rfft` along the last of the axes, and `fft` along the others.
Array rfftn(const ArrayLike& a, const Axes& s = none, const Axes& axes = none,
            std::string_view norm = "backward");

// The inverse of `rfftn`. `s` is the shape of the result.
Array irfftn(const ArrayLike& a, const Axes& s = none, const Axes& axes = none,
             std::string_view norm = "backward");

// `fftn` of the last two axes.
Array fft2(const ArrayLike& a, const Axes& s = none, const Axes& axes = {-2, -1},
           std::string_view norm = "backward");

// The inverse of `fft2`.
Array ifft2(const ArrayLike& a, const Axes& s = none, const Axes& axes = {-2, -1},
            std::string_view norm = "backward");

// `rfftn` of the last two axes.
Array rfft2(const ArrayLike& a, const Axes& s = none, const Axes& axes = {-2, -1},
            std::string_view norm = "backward");

// The inverse of `rfft2`.
Array irfft2(const ArrayLike& a, const Axes& s = none, const Axes& axes = {-2, -1},
             std::string_view norm = "backward");

}  // namespace weft::fft

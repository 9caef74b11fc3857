#pragma once

#include "weft/array/array.h"

// Which frequency each term of a transform has.
namespace weft::fft {

// The frequencies of the terms of `fft`, in cycles for each unit of `d`, the spacing of the
// samples.
Array fftfreq(Int n, const ArrayLike& d = 1.0);

// The frequencies of the terms of `rfft`.
Array rfftfreq(Int n, const ArrayLike& d = 1.0);

// Moves the term of frequency zero to the middle, along `axes` or else all of them.
Array fftshift(const ArrayLike& x, const Axes& axes = none);

// The inverse of `fftshift`, from which it differs for odd lengths.
Array ifftshift(const ArrayLike& x, const Axes& axes = none);

}  // namespace weft::fft

#pragma once

#include <cstdint>

#include "weft/array/handle.h"
#include "weft/array/ir/primitive.h"

// Discrete Fourier transforms of any length but zero, in time n log n.
namespace weft::detail::prim {

// Of a complex array.
Array fourier(const Array& z, const Fft& fft);

// The terms up to n / 2 of the transform of an array of float32 or float64.
Array real_fourier(const Array& x, const Fft& fft);

// The real transform, of length `n`, of the Hermitian series whose terms up to n / 2 are `z`.
Array hermitian_fourier(const Array& z, int64_t n, const Fft& fft);

}  // namespace weft::detail::prim

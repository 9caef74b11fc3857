#pragma once

#include "weft/array/array.h"

// Symmetric tapers of `M` points, in the default float dtype. They are computed in float64 and
// rounded once.
namespace weft {

// The triangular window, which is zero at both ends.
Array bartlett(Int M);

// The Blackman window: three cosine terms, for very low side lobes.
Array blackman(Int M);

// The Hamming window: a raised cosine that ends at 0.08.
Array hamming(Int M);

// The Hann window: a raised cosine that ends at zero.
Array hanning(Int M);

// The Kaiser window. A larger `beta` gives lower side lobes and a wider main lobe: 0 is
// rectangular, and 8.6 is like `blackman`.
Array kaiser(Int M, double beta);

}  // namespace weft

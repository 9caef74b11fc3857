#pragma once

// NumPy's `fft`.

#include "weft/ops/fft/frequencies.h"  // IWYU pragma: export
#include "weft/ops/fft/transforms.h"   // IWYU pragma: export

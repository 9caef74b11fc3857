#pragma once

// Functions of `scipy.special`, with its values at poles and infinities. They are elementwise.
// Floats keep their dtype, and integers give float32 or wider.

#include "weft/ops/special/bessel.h"       // IWYU pragma: export
#include "weft/ops/special/gamma.h"        // IWYU pragma: export
#include "weft/ops/special/gaussian.h"     // IWYU pragma: export
#include "weft/ops/special/logarithmic.h"  // IWYU pragma: export

#pragma once

// All of weft but the registry. Give it a short name, `namespace np = weft;`, rather than `using
// namespace weft`, since many of NumPy's names are also the standard library's.

#include "weft/array/array.h"                    // IWYU pragma: export
#include "weft/array/dlpack.h"                   // IWYU pragma: export
#include "weft/graph/graph.h"                    // IWYU pragma: export
#include "weft/graph/nn/nn.h"                    // IWYU pragma: export
#include "weft/io/io.h"                          // IWYU pragma: export
#include "weft/ops/fft/fft.h"                    // IWYU pragma: export
#include "weft/ops/generation/generation.h"      // IWYU pragma: export
#include "weft/ops/linalg/linalg.h"              // IWYU pragma: export
#include "weft/ops/logic/logic.h"                // IWYU pragma: export
#include "weft/ops/manipulation/manipulation.h"  // IWYU pragma: export
#include "weft/ops/math/math.h"                  // IWYU pragma: export
#include "weft/ops/special/special.h"            // IWYU pragma: export

#pragma once

// NumPy's `linalg`, for one matrix or a stack of them along the leading axes.

#include "weft/ops/linalg/cholesky.h"       // IWYU pragma: export
#include "weft/ops/linalg/decompose.h"      // IWYU pragma: export
#include "weft/ops/linalg/expm.h"           // IWYU pragma: export
#include "weft/ops/linalg/least_squares.h"  // IWYU pragma: export
#include "weft/ops/linalg/norm.h"           // IWYU pragma: export
#include "weft/ops/linalg/polynomial.h"     // IWYU pragma: export
#include "weft/ops/linalg/products.h"       // IWYU pragma: export
#include "weft/ops/linalg/solve.h"          // IWYU pragma: export

#pragma once

// Every theme of this package.

#include "weft/ops/common/options.h"      // IWYU pragma: export
#include "weft/ops/math/arithmetic.h"     // IWYU pragma: export
#include "weft/ops/math/bessel.h"         // IWYU pragma: export
#include "weft/ops/math/bitwise.h"        // IWYU pragma: export
#include "weft/ops/math/calculus.h"       // IWYU pragma: export
#include "weft/ops/math/complex.h"        // IWYU pragma: export
#include "weft/ops/math/convolve.h"       // IWYU pragma: export
#include "weft/ops/math/covariance.h"     // IWYU pragma: export
#include "weft/ops/math/cumulative.h"     // IWYU pragma: export
#include "weft/ops/math/dtypes.h"         // IWYU pragma: export
#include "weft/ops/math/einsum.h"         // IWYU pragma: export
#include "weft/ops/math/exponential.h"    // IWYU pragma: export
#include "weft/ops/math/floating.h"       // IWYU pragma: export
#include "weft/ops/math/histogram.h"      // IWYU pragma: export
#include "weft/ops/math/norm.h"           // IWYU pragma: export
#include "weft/ops/math/per_axis.h"       // IWYU pragma: export
#include "weft/ops/math/piecewise.h"      // IWYU pragma: export
#include "weft/ops/math/polynomial.h"     // IWYU pragma: export
#include "weft/ops/math/products.h"       // IWYU pragma: export
#include "weft/ops/math/promotion.h"      // IWYU pragma: export
#include "weft/ops/math/quantile.h"       // IWYU pragma: export
#include "weft/ops/math/reduce.h"         // IWYU pragma: export
#include "weft/ops/math/rounding.h"       // IWYU pragma: export
#include "weft/ops/math/search.h"         // IWYU pragma: export
#include "weft/ops/math/statistics.h"     // IWYU pragma: export
#include "weft/ops/math/trigonometric.h"  // IWYU pragma: export

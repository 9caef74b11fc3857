#pragma once

// Every theme of this package, and the five basic makers: array, zeros, ones, full and arange.

#include "weft/array/array.h"                   // IWYU pragma: export
#include "weft/ops/generation/bin_edges.h"      // IWYU pragma: export
#include "weft/ops/generation/convert.h"        // IWYU pragma: export
#include "weft/ops/generation/diagonal.h"       // IWYU pragma: export
#include "weft/ops/generation/fill.h"           // IWYU pragma: export
#include "weft/ops/generation/from_function.h"  // IWYU pragma: export
#include "weft/ops/generation/grid.h"           // IWYU pragma: export
#include "weft/ops/generation/pad.h"            // IWYU pragma: export
#include "weft/ops/generation/random.h"         // IWYU pragma: export
#include "weft/ops/generation/spacing.h"        // IWYU pragma: export
#include "weft/ops/generation/triangle.h"       // IWYU pragma: export
#include "weft/ops/generation/vander.h"         // IWYU pragma: export
#include "weft/ops/generation/window.h"         // IWYU pragma: export

#pragma once

// Computation graphs, trees and the transforms.

#include "weft/graph/autodiff.h"       // IWYU pragma: export
#include "weft/graph/cond.h"           // IWYU pragma: export
#include "weft/graph/debug_print.h"    // IWYU pragma: export
#include "weft/graph/draw.h"           // IWYU pragma: export
#include "weft/graph/explain.h"        // IWYU pragma: export
#include "weft/graph/host_function.h"  // IWYU pragma: export
#include "weft/graph/inspect.h"        // IWYU pragma: export
#include "weft/graph/jit.h"            // IWYU pragma: export
#include "weft/graph/loops.h"          // IWYU pragma: export
#include "weft/graph/profile.h"        // IWYU pragma: export
#include "weft/graph/tree.h"           // IWYU pragma: export
#include "weft/graph/vmap.h"           // IWYU pragma: export

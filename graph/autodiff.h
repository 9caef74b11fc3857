#pragma once

// Differentiation. The transforms run the function on real values, so it may read them and branch
// on them, and they nest with each other, `vmap` and `jit` in any order.

#include "weft/graph/custom.h"          // IWYU pragma: export
#include "weft/graph/grad.h"            // IWYU pragma: export
#include "weft/graph/grad_operation.h"  // IWYU pragma: export
#include "weft/graph/products.h"        // IWYU pragma: export
#include "weft/graph/tree.h"            // IWYU pragma: export

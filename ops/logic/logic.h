#pragma once

// Every theme of this package.

#include "weft/ops/logic/classify.h"    // IWYU pragma: export
#include "weft/ops/logic/compare.h"     // IWYU pragma: export
#include "weft/ops/logic/connective.h"  // IWYU pragma: export
#include "weft/ops/logic/equality.h"    // IWYU pragma: export
#include "weft/ops/logic/membership.h"  // IWYU pragma: export
#include "weft/ops/logic/truth.h"       // IWYU pragma: export

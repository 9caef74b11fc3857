#pragma once

// What a function is written with: the constructors of the primitives, and the means to name and
// word its errors. A function never loops over elements, and never asks which device it is on.

#include "weft/array/base/op_scope.h"       // IWYU pragma: export
#include "weft/array/prim/call_scope.h"     // IWYU pragma: export
#include "weft/array/prim/common_type.h"    // IWYU pragma: export
#include "weft/array/prim/complex.h"        // IWYU pragma: export
#include "weft/array/prim/custom_rule.h"    // IWYU pragma: export
#include "weft/array/prim/eliminate.h"      // IWYU pragma: export
#include "weft/array/prim/exact.h"          // IWYU pragma: export
#include "weft/array/prim/fourier.h"        // IWYU pragma: export
#include "weft/array/prim/host_call.h"      // IWYU pragma: export
#include "weft/array/prim/inspect.h"        // IWYU pragma: export
#include "weft/array/prim/literal.h"        // IWYU pragma: export
#include "weft/array/prim/map.h"            // IWYU pragma: export
#include "weft/array/prim/move.h"           // IWYU pragma: export
#include "weft/array/prim/order.h"          // IWYU pragma: export
#include "weft/array/prim/overflow.h"       // IWYU pragma: export
#include "weft/array/prim/reduce.h"         // IWYU pragma: export
#include "weft/array/prim/strings.h"        // IWYU pragma: export
#include "weft/array/prim/traced_number.h"  // IWYU pragma: export
#include "weft/array/prim/view.h"           // IWYU pragma: export
#include "weft/array/types/message.h"       // IWYU pragma: export
#include "weft/array/types/promotion.h"     // IWYU pragma: export

#pragma once

// Array, its operators and indexing, the five basic makers, the context, and the errors.

#include "weft/array/array_like.h"   // IWYU pragma: export
#include "weft/array/base/error.h"   // IWYU pragma: export
#include "weft/array/base/stats.h"   // IWYU pragma: export
#include "weft/array/context.h"      // IWYU pragma: export
#include "weft/array/device.h"       // IWYU pragma: export
#include "weft/array/handle.h"       // IWYU pragma: export
#include "weft/array/index.h"        // IWYU pragma: export
#include "weft/array/make.h"         // IWYU pragma: export
#include "weft/array/named.h"        // IWYU pragma: export
#include "weft/array/parameters.h"   // IWYU pragma: export
#include "weft/array/parts.h"        // IWYU pragma: export
#include "weft/array/types/dtype.h"  // IWYU pragma: export
#include "weft/array/types/shape.h"  // IWYU pragma: export
#include "weft/array/wrap.h"         // IWYU pragma: export

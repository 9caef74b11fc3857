#pragma once

// Functions that reshape, rearrange, join, split, pick and sort elements.

#include "weft/ops/manipulation/apply.h"      // IWYU pragma: export
#include "weft/ops/manipulation/bits.h"       // IWYU pragma: export
#include "weft/ops/manipulation/broadcast.h"  // IWYU pragma: export
#include "weft/ops/manipulation/edit.h"       // IWYU pragma: export
#include "weft/ops/manipulation/join.h"       // IWYU pragma: export
#include "weft/ops/manipulation/partition.h"  // IWYU pragma: export
#include "weft/ops/manipulation/put.h"        // IWYU pragma: export
#include "weft/ops/manipulation/rearrange.h"  // IWYU pragma: export
#include "weft/ops/manipulation/repeat.h"     // IWYU pragma: export
#include "weft/ops/manipulation/reshape.h"    // IWYU pragma: export
#include "weft/ops/manipulation/sets.h"       // IWYU pragma: export
#include "weft/ops/manipulation/sort.h"       // IWYU pragma: export
#include "weft/ops/manipulation/split.h"      // IWYU pragma: export
#include "weft/ops/manipulation/take.h"       // IWYU pragma: export
#include "weft/ops/manipulation/text.h"       // IWYU pragma: export
#include "weft/ops/manipulation/transpose.h"  // IWYU pragma: export
#include "weft/ops/manipulation/unique.h"     // IWYU pragma: export
#include "weft/ops/manipulation/where.h"      // IWYU pragma: export

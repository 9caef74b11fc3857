#pragma once

#include "weft/array/schedule/draft.h"

namespace weft::detail {

// Has an UpdateSlice or a Scatter write over its base, and not over a copy, if the plan owns that
// buffer and has no further use for it. A loop of small writes then takes linear time.
void write_in_place(Draft& draft);

}  // namespace weft::detail

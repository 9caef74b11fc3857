#pragma once

#include "weft/array/schedule/draft.h"

namespace weft::detail {

// Makes one kernel of each run of maps and reductions that share the rows of a reduction among
// them.
void group_by_rows(Draft& draft);

}  // namespace weft::detail

#pragma once

#include "weft/array/schedule/plan.h"

namespace weft::detail {

// Lists the results that may take over the memory of an input. The plan is otherwise complete.
void find_reuses(Plan& plan);

}  // namespace weft::detail

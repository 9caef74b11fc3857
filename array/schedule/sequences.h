#pragma once

#include "weft/array/schedule/plan.h"

namespace weft::detail {

// Lists the runs of launches that their device takes as one. A transfer, a host call, a loop or a
// branch ends one.
void find_sequences(Plan& plan);

}  // namespace weft::detail

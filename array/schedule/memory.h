#pragma once

#include <vector>

#include "weft/array/schedule/draft.h"
#include "weft/array/schedule/plan.h"

namespace weft::detail {

// Fills in the buffers and outputs of `plan`, and returns where each stored value lies.
std::vector<Plan::Reference> place_values(const Draft& draft, Plan& plan);

// Has each buffer allocated by the first launch that uses it, and released after the last.
void decide_lifetimes(Plan& plan);

}  // namespace weft::detail

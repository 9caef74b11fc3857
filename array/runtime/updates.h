#pragma once

#include "weft/array/ir/primitive.h"

// Finds the results of a Loop or a Cond that it can write in place. Without that, a branch that
// writes one row of a loop's carry would copy all of it in each step.
namespace weft::detail {

Updates find_updates(const Loop& loop);
Updates find_updates(const Cond& cond);

}  // namespace weft::detail

#pragma once

#include <functional>
#include <vector>

#include "weft/array/array.h"

// For a function that goes over one array several times, and uses no other. Planned as `jit` would
// plan it, passes that share rows read them from memory once.
namespace weft::detail::prim {

// Gives the array, in whatever layout it has. Work on the result of one call may be shared, and
// then is stored; that on two never is.
using Reader = std::function<Array()>;

// The results are computed, and no transform sees that they come from `x`.
std::vector<Array> run_as_plan(const Array& x,
                               const std::function<std::vector<Array>(const Reader&)>& passes);

// `passes(x)`, which is planned if `x` is too large for the caches and no transform follows it.
Array planned(const Array& x, const std::function<Array(const Array&)>& passes);

}  // namespace weft::detail::prim

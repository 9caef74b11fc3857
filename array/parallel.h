#pragma once

#include <cstdint>

#include "weft/array/base/function_ref.h"

namespace weft::detail {

// Calls `body` on disjoint ranges that cover [0, count), on the context's threads. It is for work
// on the host that is no kernel, such as parsing text. If bodies throw, the exception of the lowest
// range is rethrown.
void run_in_parallel(int64_t count, FunctionRef<void(int64_t begin, int64_t end)> body);

}  // namespace weft::detail

#pragma once

#include <cstdint>

namespace weft::detail::cpu {

// The context's thread count, or the default. A malformed WEFT_THREADS is a ValueError.
int thread_count();

// How many threads pay for `work`, counted in elements times cheap steps on each.
int threads_for(int64_t work);

}  // namespace weft::detail::cpu

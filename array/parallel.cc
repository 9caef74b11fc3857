#include "weft/array/parallel.h"

#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail {

void run_in_parallel(int64_t count, FunctionRef<void(int64_t begin, int64_t end)> body) {
  cpu::parallel_for(cpu::thread_count(), count,
                    [&](int64_t begin, int64_t end, int) { body(begin, end); });
}

}  // namespace weft::detail

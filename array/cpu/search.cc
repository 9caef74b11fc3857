#include <bit>

#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {

void run(const SearchSorted& search, const Kernel& kernel, Buffers buffers, Buffer& output) {
  const Program program(kernel, buffers);
  const SearchLoop loop = find_search_loop(kernel.arguments[0].dtype, search.right);
  const int64_t length = kernel.arguments[0].layout.shape[0];
  const int64_t size = element_count(kernel.domain);
  const int64_t cost = program.cost() + 8 * std::bit_width(static_cast<uint64_t>(length));
  const Tiling tiling(size, size, 1, kMostSearches);
  parallel_for(threads_for(size * cost), tiling.count(), [&](int64_t begin, int64_t end, int) {
    Evaluator evaluator(program, tiling.capacity());
    tiling.for_each(begin, end, [&](const Tile& tile) {
      evaluator.run(tile);
      loop(whole_operand(kernel, buffers, 0), length, evaluator.result(), tile.size(),
           reinterpret_cast<int64_t*>(output.data()) + tile.start);
    });
  });
}

}  // namespace weft::detail::cpu

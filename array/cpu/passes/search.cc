#include <bit>

#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {

CompiledPass compile(const SearchSorted& search, const Pass& pass) {
  const Argument& sorted = pass.arguments[0];
  return [program = Program(pass), loop = find_search_loop(sorted.dtype, search.right),
          start = start_of(sorted), length = sorted.layout.shape[0],
          size = element_count(pass.domain)](const Addresses& at) {
    const BoundProgram values(program, at);
    const int64_t cost = program.cost() + 8 * std::bit_width(static_cast<uint64_t>(length));
    const Tiling tiling(size, size, 1, kMostSearches);
    parallel_for(threads_for(size * cost), tiling.count(), [&](int64_t begin, int64_t end, int) {
      Evaluator evaluator(values, tiling.capacity());
      tiling.for_each(begin, end, [&](const Tile& tile) {
        evaluator.run(tile);
        loop(at.arguments[0] + start, length, evaluator.result(), tile.size(),
             reinterpret_cast<int64_t*>(at.output()) + tile.start);
      });
    });
  };
}

}  // namespace weft::detail::cpu

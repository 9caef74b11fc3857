#include <numeric>
#include <vector>

#include "weft/array/core/element.h"
#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {
namespace {

// Stores every value and advances past the kept ones, so a random mask mispredicts nothing.
template <class T>
void keep(const T* __restrict values, const uint8_t* mask, int64_t kept, T* __restrict result) {
  for (int64_t i = 0, next = 0; next < kept; next += mask[i++]) result[next] = values[i];
}

}  // namespace

void run(const Compress&, const Kernel& kernel, Buffers buffers, Buffer& output) {
  const Program program(kernel, buffers);
  const auto* mask = whole_operand<uint8_t>(kernel, buffers, 0);
  const int64_t size = element_count(kernel.domain);
  const Tiling tiling(size, size, 1, kBlock);

  // Where each tile's values go.
  std::vector<int64_t> starts(tiling.count() + 1);
  parallel_for(threads_for(size / 4), tiling.count(), [&](int64_t begin, int64_t end, int) {
    tiling.for_each(begin, end, [&](const Tile& tile) {
      const uint8_t* first = mask + tile.start;
      starts[tile.start / kBlock + 1] = std::accumulate(first, first + tile.size(), 0);
    });
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  parallel_for(threads_for(size * (program.cost() + 4)), tiling.count(),
               [&](int64_t begin, int64_t end, int) {
                 Evaluator evaluator(program, tiling.capacity());
                 tiling.for_each(begin, end, [&](const Tile& tile) {
                   const int64_t* start = &starts[tile.start / kBlock];
                   evaluator.run(tile);
                   with_word_type(kernel.output.dtype.itemsize(), [&]<class T>() {
                     keep(evaluator.result<T>(), mask + tile.start, start[1] - start[0],
                          reinterpret_cast<T*>(output.data()) + start[0]);
                   });
                 });
               });
}

}  // namespace weft::detail::cpu

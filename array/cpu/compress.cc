#include <cstring>
#include <numeric>
#include <vector>

#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {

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
      starts[tile.start / kBlock + 1] =
          std::accumulate(first, first + tile.size(), uint16_t{0},
                          [](uint16_t sum, uint8_t bit) -> uint16_t { return sum + bit; });
    });
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  const int64_t itemsize = kernel.output.dtype.itemsize();
  const CompressLoop loop = find_compress_loop(itemsize);
  parallel_for(threads_for(size * (program.cost() + 2)), tiling.count(),
               [&](int64_t begin, int64_t end, int) {
                 Evaluator evaluator(program, tiling.capacity());
                 const Scratch kept(1, tiling.capacity() * itemsize + kLongestVector);
                 tiling.for_each(begin, end, [&](const Tile& tile) {
                   const int64_t* start = &starts[tile.start / kBlock];
                   evaluator.run(tile);
                   loop(evaluator.result(), mask + tile.start, tile.size(), kept.block(0));
                   std::memcpy(output.data() + start[0] * itemsize, kept.block(0),
                               (start[1] - start[0]) * itemsize);
                 });
               });
}

}  // namespace weft::detail::cpu

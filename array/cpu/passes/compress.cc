#include <cstring>
#include <numeric>
#include <span>

#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

void compress(const BoundProgram& program, const uint8_t* mask, int64_t size, int64_t itemsize,
              std::byte* output) {
  const Tiling tiling(size, size, 1, kBlock);

  // Where each tile's values go.
  const Scratch memory(1, (tiling.count() + 1) * int64.itemsize());
  const std::span starts(memory.block<int64_t>(0), static_cast<size_t>(tiling.count() + 1));
  starts[0] = 0;
  parallel_for(threads_for(size / 4), tiling.count(), [&](int64_t begin, int64_t end, int) {
    tiling.for_each(begin, end, [&](const Tile& tile) {
      const uint8_t* first = mask + tile.start;
      starts[tile.start / kBlock + 1] =
          std::accumulate(first, first + tile.size(), uint16_t{0},
                          [](uint16_t sum, uint8_t bit) -> uint16_t { return sum + bit; });
    });
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  const CompressLoop loop = find_compress_loop(itemsize);
  parallel_for(threads_for(size * (program->cost() + 2)), tiling.count(),
               [&](int64_t begin, int64_t end, int) {
                 Evaluator evaluator(program, tiling.capacity());
                 const Scratch kept(1, tiling.capacity() * itemsize + kLongestVector);
                 tiling.for_each(begin, end, [&](const Tile& tile) {
                   const int64_t* start = &starts[tile.start / kBlock];
                   evaluator.run(tile);
                   loop(evaluator.result(), mask + tile.start, tile.size(), kept.block(0));
                   std::memcpy(output + start[0] * itemsize, kept.block(0),
                               (start[1] - start[0]) * itemsize);
                 });
               });
}

}  // namespace

CompiledPass compile(const Compress&, const Pass& pass) {
  return [program = Program(pass), start = start_of(pass.arguments[0]),
          size = element_count(pass.domain),
          itemsize = pass.output().dtype.itemsize()](const Addresses& at) {
    const auto* mask = reinterpret_cast<const uint8_t*>(at.arguments[0] + start);
    compress({program, at}, mask, size, itemsize, at.output());
  };
}

}  // namespace weft::detail::cpu

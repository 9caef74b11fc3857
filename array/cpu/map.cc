#include <algorithm>

#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/strip_map.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {
namespace {

using enum Evaluator::Prefetching;

// Of a square tile for a transpose: whole cache lines both ways, for items of any size.
constexpr int64_t kSquareSide = 64;

// Tiles follow the shortest run of any argument, so that as few as possible need copying.
Tiling choose_tiling(const Program& program, const Sink& sink, int64_t size) {
  if (const int64_t pitch = program.transposing_pitch(); pitch >= kSquareSide) {
    return {size, pitch, kSquareSide, kSquareSide};
  }
  return Tiling::along_runs(size, std::min(program.shortest_run(), sink.locator().run_length()));
}

}  // namespace

void run(const Map&, const Kernel& kernel, Buffers buffers, Buffer& output) {
  const Program program(kernel, buffers);
  const Sink sink(kernel.output, output);
  if (try_in_strips(kernel, program, sink)) return;
  const int64_t size = element_count(kernel.domain);
  const Tiling tiling = choose_tiling(program, sink, size);
  parallel_for(threads_for(size * program.cost()), tiling.count(),
               [&](int64_t begin, int64_t end, int) {
                 Evaluator evaluator(program, tiling.capacity(),
                                     sink.streams() ? kMostlyByCaller : kBetweenSteps);
                 tiling.for_each(begin, end, [&](const Tile& tile) {
                   std::byte* destination = sink.in_place(tile);
                   evaluator.run(tile, destination);
                   if (destination == nullptr)
                     sink.write(tile, evaluator.result(), evaluator.unfetched());
                 });
                 sink.finish();
               });
}

}  // namespace weft::detail::cpu

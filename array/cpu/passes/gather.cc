#include <array>
#include <cstring>

#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/passes/picks.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"
#include "weft/array/types/element.h"

namespace weft::detail::cpu {
namespace {

void gather_elements(const std::byte* source, const int64_t* places, int64_t count,
                     int64_t itemsize, std::byte* result) {
  with_word_type(itemsize, [&]<class T>() {
    const T* __restrict from = reinterpret_cast<const T*>(source);
    T* __restrict to = reinterpret_cast<T*>(result);
    for (int64_t i = 0, n = count; i < n; ++i) to[i] = from[places[i]];
  });
}

void gather_by_code(const Picks& picks, const BoundProgram& program, int64_t itemsize,
                    Address source, std::byte* output) {
  parallel_for(threads_for(picks.work()), picks.tile_count(), [&](int64_t begin, int64_t end, int) {
    TileRunner runner(*program.code(), program.addresses(), picks.tile_size);
    for (int64_t number = begin; number < end; ++number) {
      const Tile tile = picks.tile(number);
      runner.run(
          tile, std::array{output + tile.start * itemsize, source + picks.outer.offset * itemsize});
    }
  });
}

void gather_slabs(const Picks& picks, const BoundProgram& program, const Strided& slab,
                  Address source, std::byte* output) {
  const int64_t itemsize = slab.itemsize;
  if (program.is_fused()) return gather_by_code(picks, program, itemsize, source, output);
  const int64_t slab_bytes = picks.slab_size * itemsize;
  const Source slabs(slab, source);
  const bool slabs_are_dense = picks.slab.contiguous();

  parallel_for(
      threads_for(picks.work()), picks.tile_count() * picks.outer_count,
      [&](int64_t begin, int64_t end, int) {
        Evaluator evaluator(program, picks.tile_size);
        const Scratch scratch(1, picks.tile_size * int64.itemsize());
        auto* places = scratch.block<int64_t>(0);
        for (int64_t task = begin; task < end; ++task) {
          const Tile tile = picks.tile(task / picks.outer_count);
          const int64_t outer = task % picks.outer_count;
          if (outer == 0 || task == begin) picks.locate(tile, evaluator, places);

          const int64_t base = picks.outer.locate(outer);
          std::byte* result = output + (outer * picks.index_count + tile.start) * slab_bytes;
          if (picks.slab_size == 1) {
            gather_elements(source + base * itemsize, places, tile.size(), itemsize, result);
            continue;
          }
          for (int64_t i = 0; i < tile.size(); ++i, result += slab_bytes) {
            if (slabs_are_dense) {
              const int64_t later = places[std::min(i + kSlabsAhead, tile.size() - 1)];
              prefetch_slab(source + (base + later) * itemsize, slab_bytes);
              std::memcpy(result, source + (base + places[i]) * itemsize, slab_bytes);
            } else {
              slabs.copy(Tile::range(0, picks.slab_size), result, base + places[i]);
            }
          }
        }
      });
}

}  // namespace

CompiledPass compile_slab_addresses(const Pass& gather) {
  return [picks = Picks(gather, gather.arguments[0].layout, 0), program = Program(gather),
          itemsize = gather.output().dtype.itemsize()](const Addresses& at) {
    const BoundProgram indices(program, at);
    Evaluator evaluator(indices, picks.tile_size);
    const Scratch scratch(1, picks.tile_size * int64.itemsize());
    auto* const places = scratch.block<int64_t>(0);
    auto* next = reinterpret_cast<Address*>(at.output());
    for (int64_t number = 0; number < picks.tile_count(); ++number) {
      const Tile tile = picks.tile(number);
      picks.locate(tile, evaluator, places);
      for (const int64_t place : std::span(places, tile.size())) {
        *next++ = at.arguments[0] + (picks.outer.offset + place) * itemsize;
      }
    }
  };
}

CompiledPass compile(const Gather& gather, const Pass& pass) {
  const Picks picks(pass, pass.arguments[0].layout, gather.axis);
  return [picks, program = Program(pass, {}, picks.use(pass.output().dtype)),
          slab = Strided({pass.output().dtype, picks.slab})](const Addresses& at) {
    gather_slabs(picks, {program, at}, slab, at.arguments[0], at.output());
  };
}

}  // namespace weft::detail::cpu

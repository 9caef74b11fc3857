#include <algorithm>
#include <optional>

#include "weft/array/cpu/passes/combination.h"
#include "weft/array/cpu/passes/long_sums.h"
#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/passes/picks.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"
#include "weft/array/types/element.h"

namespace weft::detail::cpu {
namespace {

// Combines `count` dense pieces of `length` updates into `base`, at `places`.
using ScatterLoop = void (*)(std::byte* base, const int64_t* places, int64_t count, int64_t length,
                             const std::byte* updates);

template <ScalarOp kOp, class T>
void scatter_pieces(std::byte* base, const int64_t* places, int64_t count, int64_t length,
                    const std::byte* updates) {
  T* __restrict to = reinterpret_cast<T*>(base);
  const T* __restrict from = reinterpret_cast<const T*>(updates);
  if (length == 1) {
    for (int64_t i = 0; i < count; ++i) to[places[i]] = combined<kOp>(to[places[i]], from[i]);
    return;
  }
  for (int64_t i = 0; i < count; ++i, from += length) {
    T* piece = to + places[i];
    for (int64_t j = 0; j < length; ++j) piece[j] = combined<kOp>(piece[j], from[j]);
  }
}

ScatterLoop find_scatter_loop(Combine combine, DType dtype) {
  if (combine == Combine::kSet) {
    return with_word_type(dtype.itemsize(), []<class T>() -> ScatterLoop {
      return &scatter_pieces<ScalarOp::kCopy, T>;
    });
  }
  const ScalarOp op = combine == Combine::kAdd   ? ScalarOp::kAdd
                      : combine == Combine::kMin ? ScalarOp::kMinimum
                                                 : ScalarOp::kMaximum;
  return with_combination<ScatterLoop>(
      op, dtype, []<ScalarOp kOp, class T>() { return &scatter_pieces<kOp, T>; });
}

// Threads share out only the outer axes, so that duplicates apply in index order.
void scatter_slabs(const Picks& picks, const BoundProgram& program, const Source& updates,
                   Combine combine, DType dtype, std::byte* output) {
  const int64_t itemsize = dtype.itemsize();
  const ScatterLoop loop = find_scatter_loop(combine, dtype);
  const bool may_drift =
      combine == Combine::kAdd && dtype == float32 && picks.index_count > LongSums::kMostInPlace;

  parallel_for(threads_for(picks.work()), picks.outer_count, [&](int64_t begin, int64_t end, int) {
    Evaluator evaluator(program, picks.tile_size);
    const int64_t longest_piece = std::min(picks.slab_size, kBlock);
    const Scratch scratch(2,
                          picks.tile_size * longest_piece * std::max(itemsize, int64.itemsize()));
    auto* places = scratch.block<int64_t>(0);
    ReadCache cache = {scratch.block(1)};
    std::optional<LongSums> long_sums;
    if (may_drift) long_sums.emplace(picks, begin, end, reinterpret_cast<float*>(output));
    for (int64_t number = 0; number < picks.tile_count(); ++number) {
      const Tile tile = picks.tile(number);
      picks.locate(tile, evaluator, places);
      const bool is_crowded = long_sums && long_sums->admit(places, tile.size());
      for (int64_t outer = begin; outer < end; ++outer) {
        const int64_t first = (outer * picks.index_count + tile.start) * picks.slab_size;
        // A tile of several indices has slabs of one piece each.
        for (int64_t done = 0; done < picks.slab_size; done += longest_piece) {
          const int64_t length = std::min(longest_piece, picks.slab_size - done);
          const std::byte* pieces =
              updates.read_dense(Tile::range(first + done, tile.size() * length), cache);
          if (is_crowded) {
            long_sums->add(outer, done, places, tile.size(), length,
                           reinterpret_cast<const float*>(pieces));
          } else {
            loop(output + (picks.outer.locate(outer) + done) * itemsize, places, tile.size(),
                 length, pieces);
          }
        }
      }
    }
    if (long_sums) long_sums->finish();
  });
}

}  // namespace

CompiledPass compile(const Scatter& scatter, const Pass& pass) {
  const DType dtype = pass.output().dtype;
  return [=, picks = Picks(pass, pass.output().layout, scatter.axis), program = Program(pass),
          updates = Strided(pass.arguments[0])](const Addresses& at) {
    scatter_slabs(picks, {program, at.arguments}, {updates, at.arguments[0].data}, scatter.combine,
                  dtype, at.output());
  };
}

}  // namespace weft::detail::cpu

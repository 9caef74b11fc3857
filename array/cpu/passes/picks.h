#pragma once

#include <algorithm>
#include <cstdint>

#include "weft/array/cpu/passes/program.h"

namespace weft::detail::cpu {

using codegen::kSlabsAhead;

// The hardware cannot guess which slab comes next, but follows a long one once that has begun.
inline void prefetch_slab(const void* slab, int64_t bytes) {
  constexpr int64_t kMostBytes = 8 * kCacheLine;
  for (int64_t offset = 0; offset < std::min(bytes, kMostBytes); offset += kCacheLine) {
    __builtin_prefetch(static_cast<const std::byte*>(slab) + offset);
  }
}

// What a gather or scatter picks from an array: for each place along the outer axes and each point
// of the index, one slab of the inner axes.
class Picks {
 public:
  // Enough slabs to look ahead among.
  static constexpr int64_t kTileElements = 16 * kBlock;

  Picks(const Pass& pass, const Layout& array, int axis)
      : outer(array.axes(0, axis).collapsed()),
        indexed(array.axes(axis, axis + pass.results.size())),
        slab(array.axes(axis + pass.results.size(), array.shape.size())),
        outer_count(element_count(outer.shape)),
        index_count(element_count(pass.domain)),
        slab_size(element_count(slab.shape)),
        tile_size(
            std::min(index_count, std::clamp<int64_t>(kTileElements / slab_size, 1, kBlock))) {
    outer.offset = array.offset;
  }

  // In the units of `threads_for`. Each pick may miss the caches.
  int64_t work() const { return outer_count * index_count * (2 * slab_size + 8); }

  // Single elements are moved by generated code too. `combine` is that of a scatter.
  TileCode::Use use(DType dtype, std::optional<ScalarOp> combine = std::nullopt) const {
    if (outer_count > 1 || slab_size > 1) return {};
    return {.ending = combine ? codegen::Ending::kScatter : codegen::Ending::kGather,
            .indexed = codegen::Indexed{dtype, indexed, combine.value_or(ScalarOp::kCopy)}};
  }

  int64_t tile_count() const { return ceil_divide(index_count, tile_size); }

  // Some indices, whose slabs together have at most kTileElements, unless there is only one.
  Tile tile(int64_t number) const {
    return Tile::range(number * tile_size, std::min(tile_size, index_count - number * tile_size));
  }

  // Computes the tile's indices, and writes where their slabs start within one outer place.
  void locate(const Tile& tile, Evaluator& evaluator, int64_t* places) const {
    evaluator.run(tile);
    for (int axis = 0; axis < indexed.shape.size(); ++axis) {
      place_indices(evaluator.result<int64_t>(axis), tile.size(), indexed.shape[axis],
                    indexed.strides[axis], /*adds=*/axis > 0, places);
    }
  }

  Layout outer;
  const Layout indexed;
  const Layout slab;
  const int64_t outer_count;
  const int64_t index_count;
  const int64_t slab_size;
  const int64_t tile_size;
};

}  // namespace weft::detail::cpu

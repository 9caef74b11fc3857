#include <algorithm>
#include <bit>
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

// A base of up to this many elements, which takes at least twice as many updates, is a histogram.
constexpr int64_t kLargestHistogram = 512 << 10;
constexpr int64_t kFewestUpdatesForTable = 16 << 10;
constexpr int64_t kMostTables = 8;
// Threads share a slab in multiples of this many bytes.
constexpr int64_t kNarrowestShare = 2 * kCacheLine;

// Combines the pieces into `base`, which may be of a wider type.
using ScatterLoop = void (*)(std::byte* base, const Pieces& pieces);

template <ScalarOp kOp, class T, class Total = T>
void scatter_pieces(std::byte* base, const Pieces& pieces) {
  const auto [places, count, length, pitch, updates] = pieces;
  Total* __restrict to = reinterpret_cast<Total*>(base);
  const T* __restrict from = reinterpret_cast<const T*>(updates);
  if (pitch == 1) {
    for (int64_t i = 0; i < count; ++i)
      to[places[i]] = combined<kOp, Total>(to[places[i]], from[i]);
    return;
  }
  for (int64_t i = 0; i < count; ++i, from += pitch) {
    prefetch_slab(to + places[std::min(i + kSlabsAhead, count - 1)], length * sizeof(Total));
    Total* piece = to + places[i];
    for (int64_t j = 0; j < length; ++j) piece[j] = combined<kOp, Total>(piece[j], from[j]);
  }
}

ScalarOp op_of(Combine combine) {
  using enum ScalarOp;
  return combine == Combine::kSet   ? kCopy
         : combine == Combine::kAdd ? kAdd
         : combine == Combine::kMin ? kMinimum
                                    : kMaximum;
}

ScatterLoop find_scatter_loop(Combine combine, DType dtype) {
  if (combine == Combine::kSet) {
    return with_word_type(dtype.itemsize(), []<class T>() -> ScatterLoop {
      return &scatter_pieces<ScalarOp::kCopy, T>;
    });
  }
  return with_combination<ScatterLoop>(
      op_of(combine), dtype, []<ScalarOp kOp, class T>() { return &scatter_pieces<kOp, T>; });
}

class Scattering {
 public:
  Scattering(const Scatter& scatter, const Pass& pass)
      : picks_(pass, pass.output().layout, scatter.axis),
        updates_(pass.arguments[0]),
        combine_(scatter.combine),
        dtype_(pass.output().dtype),
        size_(element_count(pass.output().layout.shape)),
        loop_(find_scatter_loop(combine_, dtype_)),
        tables_(count_tables()),
        program_(pass, {},
                 needs_long_sums() ? TileCode::Use() : picks_.use(total_dtype(), op_of(combine_))) {
  }

  void operator()(const Addresses& at) const {
    const BoundProgram indices(program_, at);
    if (tables_ > 0) return by_tables(indices);
    indices.is_fused() ? by_code(indices, 0, picks_.tile_count(), at.output()) : in_place(indices);
  }

 private:
  bool may_drift() const { return combine_ == Combine::kAdd && dtype_ == float32; }

  bool needs_long_sums() const {
    return may_drift() && tables_ == 0 && picks_.index_count > LongSums::kMostInPlace;
  }
  // Of what the updates are combined into.
  DType total_dtype() const { return may_drift() && tables_ > 0 ? float64 : dtype_; }

  void by_code(const BoundProgram& indices, int64_t begin, int64_t end, std::byte* base) const {
    TileRunner runner(*indices.code(), indices.addresses(), picks_.tile_size);
    for (int64_t number = begin; number < end; ++number)
      runner.run(picks_.tile(number), {&base, 1});
  }

  // Zero unless it is a histogram. The number follows from the shapes alone, and so do the bits.
  int64_t count_tables() const {
    const bool keeps_order =
        combine_ == Combine::kSet || (combine_ == Combine::kAdd && dtype_ == float64);
    const int64_t updates = picks_.index_count * picks_.slab_size;
    if (keeps_order || picks_.outer_count > 1 || size_ > kLargestHistogram) return 0;
    const int64_t affordable = updates / std::max(2 * size_, kFewestUpdatesForTable);
    return static_cast<int64_t>(std::bit_floor<uint64_t>(std::min(affordable, kMostTables)));
  }

  // Calls `visit(places, tile, pieces_at)` for the tiles of indices in [begin, end), in order.
  // `pieces_at(outer, column, length)` gives their updates for a part of the slabs.
  template <class Visit>
  void for_each_tile(const BoundProgram& indices, int64_t begin, int64_t end,
                     const Visit& visit) const {
    const Source updates(updates_, indices.addresses().arguments[0]);
    Evaluator evaluator(indices, picks_.tile_size);
    const Scratch places(1, picks_.tile_size * int64.itemsize());
    const int64_t slab = picks_.slab_size;
    const Scratch block(
        1, picks_.tile_size * std::min(slab, Picks::kTileElements) * dtype_.itemsize());
    ReadCache cache = {block.block(0)};
    for (int64_t number = begin; number < end; ++number) {
      const Tile tile = picks_.tile(number);
      picks_.locate(tile, evaluator, places.block<int64_t>(0));
      visit(places.block<int64_t>(0), tile, [&](int64_t outer, int64_t column, int64_t length) {
        // The slabs of several indices fit in a block, and are read whole.
        const bool is_whole = tile.size() > 1;
        const int64_t first = (outer * picks_.index_count + tile.start) * slab;
        const std::byte* const read = updates.read_dense(
            is_whole ? Tile::range(first, tile.size() * slab) : Tile::range(first + column, length),
            cache);
        return Pieces{places.block<int64_t>(0), tile.size(), length, slab,
                      read + (is_whole ? column * dtype_.itemsize() : 0)};
      });
    }
  }

  // Calls `visit(column, length)` for parts of a slab's columns that fit in a block.
  template <class Visit>
  static void for_each_part(int64_t begin, int64_t end, const Visit& visit) {
    for (int64_t column = begin; column < end; column += Picks::kTileElements) {
      visit(column, std::min(Picks::kTileElements, end - column));
    }
  }

  // Threads share out the outer places, or else the columns, so that duplicates apply in order.
  void in_place(const BoundProgram& indices) const {
    const int64_t itemsize = dtype_.itemsize();
    const int threads = threads_for(picks_.work());
    const int64_t width =
        ceil_divide(picks_.slab_size * itemsize, threads * kCacheLine) * kCacheLine / itemsize;
    const bool by_columns = picks_.outer_count < threads && width * itemsize >= kNarrowestShare;
    const auto run_share = [&](int64_t begin, int64_t end, int) {
      const Share share = by_columns ? Share{0, picks_.outer_count, begin * width,
                                             std::min(end * width, picks_.slab_size)}
                                     : Share{begin, end, 0, picks_.slab_size};
      std::byte* const base = indices.addresses().output();
      std::optional<LongSums> long_sums;
      if (needs_long_sums()) {
        long_sums.emplace(picks_, share, reinterpret_cast<float*>(base));
      }
      for_each_tile(
          indices, 0, picks_.tile_count(),
          [&](int64_t* places, const Tile& tile, const auto& pieces_at) {
            const bool is_crowded = long_sums && long_sums->admit(places, tile.size());
            for (int64_t outer = share.first_outer; outer < share.end_outer; ++outer) {
              for_each_part(
                  share.first_column, share.end_column, [&](int64_t column, int64_t length) {
                    const Pieces pieces = pieces_at(outer, column, length);
                    if (is_crowded) return long_sums->add(outer, column, pieces);
                    loop_(base + (picks_.outer.locate(outer) + column) * itemsize, pieces);
                  });
            }
          });
      if (long_sums) long_sums->finish();
    };
    parallel_for(threads, by_columns ? ceil_divide(picks_.slab_size, width) : picks_.outer_count,
                 run_share);
  }

  // Each part of the indices has a table of its own, and those join the base in order. Sums of
  // float32 are float64 there.
  void by_tables(const BoundProgram& indices) const {
    const int64_t count = tables_;
    const DType total = total_dtype();
    const ScatterLoop loop = may_drift() ? &scatter_pieces<ScalarOp::kAdd, float, double> : loop_;
    const Reduction reduction = combine_ == Combine::kAdd   ? Reduction::kSum
                                : combine_ == Combine::kMin ? Reduction::kMin
                                                            : Reduction::kMax;
    // Adding a negative zero changes nothing, not even the sign of a zero.
    const uint64_t identity =
        may_drift() ? std::bit_cast<uint64_t>(-0.0) : identity_bits(reduction, total);
    const Scratch tables(count, size_ * total.itemsize());
    const int threads = threads_for(picks_.work());
    parallel_for(threads, count, [&](int64_t begin, int64_t end, int) {
      for (int64_t part = begin; part < end; ++part) {
        std::byte* const table = tables.block(part);
        find_pack_loop(total.itemsize())({1, size_, 0, 0}, &identity, table);
        const auto take = [&](int64_t*, const Tile&, const auto& pieces_at) {
          for_each_part(0, picks_.slab_size, [&](int64_t column, int64_t length) {
            loop(table + column * total.itemsize(), pieces_at(0, column, length));
          });
        };
        const int64_t first = picks_.tile_count() * part / count;
        const int64_t last = picks_.tile_count() * (part + 1) / count;
        indices.is_fused() ? by_code(indices, first, last, table)
                           : for_each_tile(indices, first, last, take);
      }
    });

    const ColumnLoop combine = find_fold_loops(reduction, total).columns;
    const Tiling tiling(size_, size_, 1, kBlock);
    parallel_for(
        threads_for(4 * size_ * count), tiling.count(), [&](int64_t begin, int64_t end, int) {
          const Scratch totals(1, tiling.capacity() * total.itemsize());
          tiling.for_each(begin, end, [&](const Tile& tile) {
            std::byte* const base = indices.addresses().output() + tile.start * dtype_.itemsize();
            const Values before = {base, false};
            const Values after = {totals.block(0), false};
            find_loop(ScalarOp::kCast, dtype_, total)(&before, totals.block(0), tile.columns);
            for (int64_t part = 0; part < count; ++part) {
              combine(tables.block(part) + tile.start * total.itemsize(), {1, tile.columns, 0, 1},
                      totals.block(0), 0, nullptr);
            }
            find_loop(ScalarOp::kCast, total, dtype_)(&after, base, tile.columns);
          });
        });
  }

  Picks picks_;
  Strided updates_;
  Combine combine_;
  DType dtype_;
  int64_t size_;  // Of the base.
  ScatterLoop loop_;
  int64_t tables_;
  Program program_;
};

}  // namespace

CompiledPass compile(const Scatter& scatter, const Pass& pass) { return Scattering(scatter, pass); }

}  // namespace weft::detail::cpu

// A reduction is a series of stages. Each folds fixed-length chunks of the reduced elements into
// partial results, which the next stage reduces in turn. The chunks follow from the logical shape
// alone, so any thread may take any of them, and rounding errors grow only with the tree's depth.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <optional>
#include <utility>

#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/passes/accumulate.h"
#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

using enum Evaluator::Prefetching;

// Rows shorter than this do not fill the lanes, and are folded side by side instead, in order.
// So the result for a row never depends on how many other rows there are.
constexpr int64_t kShortestRow = 16;
// How many values one accumulator takes in sequence when folding side by side.
constexpr int64_t kDepth = 128;
// The rows of a tile of a transposed source: a cache line of floats.
constexpr int64_t kTransposedRows = 16;
// The most elements in a tile of several whole rows, so that a few blocks still fit in L2.
constexpr int64_t kLargestTile = 32 * kBlock;
// In bytes, half of L1. Reading whole rows of an array keeps the stream from memory unbroken.
constexpr int64_t kWidestTotals = 16 << 10;
// How many of those rows are read at once.
constexpr int64_t kStreams = 4;
// A row loop prefetches only between groups of vectors, of which a shorter row has too few.
constexpr int64_t kPrefetchingRowBytes = 256;

// One of the reductions of a stage, and where it writes. For the arg forms, `positions` count the
// stage's own reduced elements.
struct Fold {
  int64_t itemsize() const { return dtype.itemsize(); }

  Reduction reduction;
  DType dtype;
  const FoldLoops* loops;
  std::byte* values = nullptr;
  int64_t* positions = nullptr;
};
// One for each result of the program. An arg form is alone.
using Folds = SmallVector<Fold, 2>;

int64_t widest_item(const Folds& folds) {
  return std::ranges::max_element(folds, {}, &Fold::itemsize)->itemsize();
}

// A stage over a domain of `kept` x `reduced` elements, which leaves `kept` x `chunks()`.
class RowStage {
 public:
  RowStage(int64_t kept, int64_t reduced) : kept_(kept), reduced_(reduced) {}

  int64_t chunks() const { return ceil_divide(reduced_, kBlock); }
  int64_t place(int64_t kept, int64_t chunk) const { return kept * chunks() + chunk; }

  void run(const BoundProgram& program, const Folds& folds) const {
    const int64_t row_bytes = reduced_ * folds[0].itemsize();
    // Whether the loop takes two streams straight from an array. A tile then fills no block, and so
    // can be long.
    const bool is_paired = program->only_reads() && row_bytes >= kPairedRowBytes;
    const Tiling tiling = choose_tiling(program, is_paired);
    const auto prefetching = is_paired                           ? kByHardware
                             : row_bytes >= kPrefetchingRowBytes ? kMostlyByCaller
                                                                 : kBetweenSteps;
    parallel_for(threads_for(kept_ * reduced_ * program->cost()), tiling.count(),
                 [&](int64_t begin, int64_t end, int) {
                   Evaluator evaluator(program, is_paired ? 0 : tiling.capacity(), prefetching);
                   bool is_first = true;
                   tiling.for_each(begin, end, [&](const Tile& tile) {
                     evaluator.run(tile);
                     for (int i = 0; i < folds.size(); ++i) {
                       fold(tile, is_first, evaluator.result(i), evaluator.unfetched(), folds[i]);
                     }
                     is_first = false;
                   });
                 });
  }

 private:
  // A tile holds whole chunks. Of a transposed source it also holds several rows, be they rows of
  // the domain or parts of one, so that no cache line is fetched for one element.
  Tiling choose_tiling(const BoundProgram& program, bool is_paired) const {
    const int64_t size = is_paired ? kLargestTile : program->longest_tile();
    const int64_t transposing_pitch = program->transposing_pitch();
    // A row of its own reads a broadcast column as one element, where several need it copied.
    const int64_t rows =
        std::max<int64_t>(2 * reduced_ <= kBlock || is_paired ? size / reduced_ : 1,
                          transposing_pitch == reduced_ ? kTransposedRows : 1);
    const bool within_row = transposing_pitch < reduced_ && 2 * transposing_pitch <= kLargestTile;
    const int64_t wanted = within_row ? kTransposedRows * transposing_pitch : 0;
    const int64_t columns = ceil_divide(std::clamp(wanted, size, kLargestTile), kBlock) * kBlock;
    return {kept_ * reduced_, reduced_, rows, columns};
  }

  // Unless the tile `is_first`, this thread has folded the one before.
  void fold(const Tile& tile, bool is_first, const std::byte* terms, PrefetchStreams prefetches,
            const Fold& out) const {
    const int64_t first_row = tile.start / reduced_;
    const int64_t first_column = tile.start % reduced_;
    const int64_t first = place(first_row, first_column / kBlock);
    const auto fold_rows = [&](int64_t start, int64_t rows, int64_t length, int64_t partial,
                               int64_t continuing) {
      out.loops->rows(
          terms + start * out.itemsize(), rows, length, out.values + partial * out.itemsize(),
          out.positions != nullptr ? out.positions + partial : nullptr, continuing, prefetches);
    };
    // The rows' partial results are adjacent only if each row has one.
    if (chunks() == 1)
      return fold_rows(0, tile.rows, tile.columns, first, /*continuing=*/tile.rows);
    const int64_t whole = tile.columns / kBlock;
    const int64_t rest = tile.columns % kBlock;
    const bool continues = !is_first && first_column > 0;
    for (int64_t row = 0; row < tile.rows; ++row) {
      const int64_t start = row * tile.columns;
      const int64_t partial = first + row * chunks();
      fold_rows(start, whole, kBlock, partial, continues ? 0 : 1);
      if (rest > 0)
        fold_rows(start + whole * kBlock, 1, rest, partial + whole, continues || whole > 0 ? 0 : 1);
      for (int64_t i = 0; out.positions != nullptr && i < whole + (rest > 0); ++i) {
        out.positions[partial + i] += first_column + i * kBlock;
      }
    }
  }

  int64_t kept_;
  int64_t reduced_;
};

// A stage over a domain of `reduced` x `kept` elements, which leaves `chunks()` x `kept`. Rows that
// are too narrow for a vector loop are taken several at a time, and those folded in halves at the
// end. The arg forms go row by row, so that the first winner stays.
class ColumnStage {
 public:
  ColumnStage(int64_t kept, int64_t reduced)
      : kept_(kept),
        reduced_(reduced),
        rows_at_once_(reduced < kShortestRow ? 1 : std::max<int64_t>(kBlock / kept, 1)),
        chunk_rows_(kDepth * rows_at_once_) {}

  int64_t chunks() const { return ceil_divide(reduced_, chunk_rows_); }
  int64_t place(int64_t kept, int64_t chunk) const { return chunk * kept_ + kept; }

  void run(const BoundProgram& program, const Folds& folds) const {
    const bool only_reads = program->only_reads();
    const int64_t itemsize = widest_item(folds);
    const auto prefetching = folds[0].positions != nullptr ? kBetweenSteps
                             : only_reads                  ? kByHardware
                                                           : kMostlyByCaller;
    // Seen as a matrix, the partial results have a tile for each task.
    const Tiling tasks(chunks() * kept_, kept_, 1, only_reads ? kWidestTotals / itemsize : kBlock);
    parallel_for(threads_for(kept_ * reduced_ * program->cost()), tasks.count(),
                 [&](int64_t begin, int64_t end, int) {
                   const int64_t capacity = std::min(rows_at_once_, reduced_) * tasks.capacity();
                   Evaluator evaluator(program, capacity, prefetching);
                   const Scratch scratch(folds.size(), capacity * itemsize);
                   SmallVector<std::byte*, 2> totals;
                   for (int i = 0; i < folds.size(); ++i) totals.push_back(scratch.block(i));
                   tasks.for_each(begin, end, [&](const Tile& task) {
                     fold(task, only_reads, evaluator, totals, folds);
                   });
                 });
  }

 private:
  void fold(const Tile& task, bool only_reads, Evaluator& evaluator, Evaluator::Destinations totals,
            const Folds& folds) const {
    const int64_t first = task.start / kept_ * chunk_rows_;
    const int64_t end = std::min(first + chunk_rows_, reduced_);
    const int64_t width = task.columns;
    for (int64_t row = first; row < end; row += rows_at_once_) {
      const Tile tile = {row * kept_ + task.start % kept_, std::min(rows_at_once_, end - row),
                         width, kept_};
      evaluator.run(tile, row == first ? totals : Evaluator::Destinations());
      if (const Fold& out = folds[0]; out.positions != nullptr) {
        int64_t* positions = out.positions + task.start;
        const int64_t done = row == first ? 1 : 0;
        if (row == first) std::fill_n(positions, width, first);
        out.loops->columns(evaluator.result() + done * width * out.itemsize(),
                           {tile.rows - done, width, width, 1}, totals[0], row + done, positions,
                           {});
      } else if (row != first) {
        // The next tiles of an array follow this one in memory, and are read along with it.
        const int64_t tiles =
            only_reads ? std::clamp<int64_t>((end - row) / rows_at_once_, 1, kStreams) : 1;
        for (int i = 0; i < folds.size(); ++i) {
          folds[i].loops->columns(evaluator.result(i),
                                  {tiles, tile.size(), rows_at_once_ * kept_, 1}, totals[i], 0,
                                  nullptr, evaluator.unfetched());
        }
        row += (tiles - 1) * rows_at_once_;
      }
    }
    for (int i = 0; const Fold& out : folds) {
      std::byte* const total = totals[i++];
      if (out.positions == nullptr)
        fold_halves(out, total, std::min(rows_at_once_, end - first), width);
      std::memcpy(out.values + task.start * out.itemsize(), total, width * out.itemsize());
    }
  }

  static void fold_halves(const Fold& fold, std::byte* totals, int64_t rows, int64_t width) {
    const auto combine = [&](const void* more, int64_t count) {
      fold.loops->columns(more, {1, count, 0, 1}, totals, 0, nullptr, {});
    };
    while (rows > 1) {
      const int64_t lower = ceil_divide(rows, 2);
      combine(totals + lower * width * fold.itemsize(), (rows - lower) * width);
      rows = lower;
    }
    // As in NumPy and along rows, a sum of negative zeros is +0.
    alignas(kCacheLine) static constexpr std::array<std::byte, kWidestTotals> kZeros = {};
    if (fold.reduction == Reduction::kSum) combine(kZeros.data(), width);
  }

  int64_t kept_;
  int64_t reduced_;
  int64_t rows_at_once_;
  int64_t chunk_rows_;
};

// Whether a bool program gives `wanted` anywhere. It stops at the first sight of it, and wakes no
// thread if that comes early.
bool gives_anywhere(const BoundProgram& program, int64_t size, bool wanted) {
  const Tiling tiling(size, size, 1, kBlock);
  std::atomic<bool> seen = false;
  const auto search = [&](int64_t begin, int64_t end, int) {
    Evaluator evaluator(program, tiling.capacity());
    for (int64_t i = begin; i < end && !seen.load(std::memory_order_relaxed); ++i) {
      const Tile tile = Tile::range(i * kBlock, std::min(kBlock, size - i * kBlock));
      evaluator.run(tile);
      if (std::memchr(evaluator.result(), wanted, tile.size()) != nullptr) seen = true;
    }
  };
  search(0, 1, 0);
  if (!seen && tiling.count() > 1)
    parallel_for(threads_for(size * program->cost() / 2), tiling.count(), search);
  return seen;
}

// Recurses once for each stage, and every stage shrinks the work at least a hundredfold.
template <class Stage>
void reduce_in_stages(const BoundProgram& program, int64_t kept, int64_t reduced,
                      const Folds& folds) {
  const Stage stage(kept, reduced);
  if (stage.chunks() == 1) return stage.run(program, folds);

  const int64_t count = kept * stage.chunks();
  SmallVector<Scratch, 8> memory;
  const auto room_for = [&](DType dtype) {
    return memory.emplace_back(1, count * dtype.itemsize()).block(0);
  };
  Folds partials = folds;
  for (Fold& partial : partials) {
    partial.values = room_for(partial.dtype);
    if (partial.positions != nullptr)
      partial.positions = reinterpret_cast<int64_t*>(room_for(int64));
  }
  stage.run(program, partials);
  for (int i = 0; const Fold& out : folds) {
    const Fold& partial = partials[i++];
    const Program read(out.dtype, count);
    const Address address = {partial.values, 0};
    reduce_in_stages<Stage>({read, {&address, 1}}, kept, stage.chunks(), {out});
    for (int64_t k = 0; out.positions != nullptr && k < kept; ++k) {
      out.positions[k] = partial.positions[stage.place(k, out.positions[k])];
    }
  }
}

// How a reduction walks its domain.
struct Walk {
  Walk(const Reduce& reduce, const Pass& pass)
      : kept(element_count(pass.output().layout.shape)),
        reduced(element_count(pass.domain) / kept) {
    Dims kept_axes;
    bool ends_in_reduced_axis = true;
    for (int axis = 0; axis < pass.domain.size(); ++axis) {
      const bool is_reduced = reduce.axes.contains(axis);
      if (!is_reduced) kept_axes.push_back(axis);
      if (pass.domain[axis] > 1) ends_in_reduced_axis = is_reduced;
    }
    along_rows = ends_in_reduced_axis && reduced >= kShortestRow;
    order = along_rows ? kept_axes : reduce.axes;
    order.append(along_rows ? reduce.axes : kept_axes);
  }

  int64_t kept;
  int64_t reduced;
  bool along_rows;
  Dims order;
};

void reduce_all(const Walk& walk, const BoundProgram& program, Folds folds,
                std::span<const Address> outputs) {
  const auto& [kept, reduced, along_rows, order] = walk;
  for (int i = 0; i < folds.size(); ++i) folds[i].values = outputs[i].data;
  Fold& first = folds[0];
  if (first.dtype == bool_ && kept == 1 && !finds_position(first.reduction) &&
      !program->can_fail()) {
    const bool is_any = first.reduction == Reduction::kMax || first.reduction == Reduction::kFmax;
    *first.values = static_cast<std::byte>(gives_anywhere(program, reduced, is_any) == is_any);
    return;
  }
  // Regrouped, a product could overflow in one part and meet a zero in another, and give NaN.
  if (first.reduction == Reduction::kProd && is_float(first.dtype)) {
    const Series series = {along_rows ? kept : 1, reduced, along_rows ? 1 : kept};
    return accumulate(program, ScalarOp::kMultiply, first.dtype, series, Keep::kLast, first.values);
  }
  std::optional<Scratch> winners;
  if (finds_position(first.reduction)) {
    winners.emplace(1, kept * first.itemsize());
    first.positions = reinterpret_cast<int64_t*>(std::exchange(first.values, winners->block(0)));
  }
  const auto stages = along_rows ? &reduce_in_stages<RowStage> : &reduce_in_stages<ColumnStage>;
  stages(program, kept, reduced, folds);
}

}  // namespace

CompiledPass compile(const Reduce& reduce, const Pass& pass) {
  const Walk walk(reduce, pass);
  Folds folds;
  for (int i = 0; i < pass.results.size(); ++i) {
    const DType dtype = pass.program[pass.results[i]].dtype;
    folds.push_back({pass.reduction(i), dtype, &find_fold_loops(pass.reduction(i), dtype)});
  }
  return [walk, folds, program = Program(pass, walk.order)](const Addresses& at) {
    reduce_all(walk, {program, at.arguments}, folds, at.outputs);
  };
}

}  // namespace weft::detail::cpu

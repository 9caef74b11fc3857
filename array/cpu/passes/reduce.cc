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

// The rows of a tile of a transposed source: a cache line of floats.
constexpr int64_t kTransposedRows = 16;
// The most elements in a tile of several whole rows, so that a few blocks still fit in L2.
constexpr int64_t kLargestTile = 32 * kBlock;
// In bytes, half of L1. Reading whole rows of an array keeps the stream from memory unbroken.
constexpr int64_t kWidestTotals = 16 << 10;
// How many of those rows are read at once.
constexpr int64_t kStreams = 4;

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
  RowStage(int64_t kept, const FoldOrder& order) : kept_(kept), reduced_(order.reduced) {}

  int64_t chunks() const { return ceil_divide(reduced_, kBlock); }
  int64_t place(int64_t kept, int64_t chunk) const { return kept * chunks() + chunk; }

  void run(const BoundProgram& program, const Folds& folds) const {
    // A tile that fills no block can be long.
    const bool is_unbuffered =
        program.is_fused() || (program.code() == nullptr && program->only_reads());
    const Tiling tiling = choose_tiling(program, is_unbuffered);
    const auto by_loops = [&](int64_t begin, int64_t end) {
      Evaluator evaluator(program, is_unbuffered ? 0 : tiling.capacity());
      bool is_first = true;
      tiling.for_each(begin, end, [&](const Tile& tile) {
        evaluator.run(tile);
        for (int i = 0; i < folds.size(); ++i) fold(tile, is_first, evaluator.result(i), folds[i]);
        is_first = false;
      });
    };
    const auto by_code = [&](int64_t begin, int64_t end) {
      TileRunner runner(*program.code(), program.addresses(), 0);
      tiling.for_each(begin, end, [&](const Tile& tile) {
        for_each_part(tile, [&](const Tile& part, int64_t, int64_t partial) {
          SmallVector<std::byte*, 2> totals;
          for (const Fold& out : folds) totals.push_back(out.values + partial * out.itemsize());
          runner.run(part, totals, /*pitch=*/1);
        });
      });
    };
    parallel_for(threads_for(kept_ * reduced_ * program->cost()), tiling.count(),
                 [&](int64_t begin, int64_t end, int) {
                   program.is_fused() ? by_code(begin, end) : by_loops(begin, end);
                 });
  }

 private:
  // A tile holds whole chunks. Of a transposed source it also holds several rows, be they rows of
  // the domain or parts of one, so that no cache line is fetched for one element.
  Tiling choose_tiling(const BoundProgram& program, bool is_unbuffered) const {
    const int64_t size = is_unbuffered ? kLargestTile : program->longest_tile();
    const int64_t transposing_pitch = program->transposing_pitch();
    // A row of its own reads a broadcast column as one element, where several need it copied.
    const int64_t rows =
        std::max<int64_t>(2 * reduced_ <= kBlock || is_unbuffered ? size / reduced_ : 1,
                          transposing_pitch == reduced_ ? kTransposedRows : 1);
    const bool within_row = transposing_pitch < reduced_ && 2 * transposing_pitch <= kLargestTile;
    const int64_t wanted = within_row ? kTransposedRows * transposing_pitch : 0;
    const int64_t columns = ceil_divide(std::clamp(wanted, size, kLargestTile), kBlock) * kBlock;
    return {kept_ * reduced_, reduced_, rows, columns};
  }

  // Calls `visit(part, its start in the tile, its first partial result)` for parts whose rows are
  // chunks of one length, with adjacent results.
  template <class Visit>
  void for_each_part(const Tile& tile, const Visit& visit) const {
    const int64_t first = place(tile.start / reduced_, tile.start % reduced_ / kBlock);
    if (chunks() == 1) return visit(tile, 0, first);
    const int64_t whole = tile.columns / kBlock;
    const int64_t rest = tile.columns % kBlock;
    for (int64_t row = 0; row < tile.rows; ++row) {
      const int64_t start = tile.start + row * tile.pitch;
      const int64_t offset = row * tile.columns;
      const int64_t partial = first + row * chunks();
      if (whole > 0) visit({start, whole, kBlock, kBlock}, offset, partial);
      if (rest == 0) continue;
      visit(Tile::range(start + whole * kBlock, rest), offset + whole * kBlock, partial + whole);
    }
  }

  // Unless the tile `is_first`, this thread has folded the one before.
  void fold(const Tile& tile, bool is_first, const std::byte* terms, const Fold& out) const {
    for_each_part(tile, [&](const Tile& part, int64_t offset, int64_t partial) {
      const std::byte* const own = terms + offset * out.itemsize();
      std::byte* const totals = out.values + partial * out.itemsize();
      if (out.positions == nullptr) {
        return out.loops->rows(own, part.rows, part.columns, totals, nullptr, 0);
      }
      const int64_t column = part.start % reduced_;
      const bool follows = column > 0 && (!is_first || offset % tile.columns > 0);
      const int64_t continuing = chunks() == 1 ? part.rows : follows ? 0 : 1;
      int64_t* const positions = out.positions + partial;
      out.loops->rows(own, part.rows, part.columns, totals, positions, continuing);
      for (int64_t i = 0; chunks() > 1 && i < part.rows; ++i) positions[i] += column + i * kBlock;
    });
  }

  int64_t kept_;
  int64_t reduced_;
};

// A stage over a domain of `reduced` x `kept` elements, which leaves `chunks()` x `kept`. Rows that
// are too narrow for a vector loop are taken several at a time, and those folded in halves at the
// end. The arg forms go row by row, so that the first winner stays.
class ColumnStage {
 public:
  ColumnStage(int64_t kept, const FoldOrder& order)
      : kept_(kept),
        reduced_(order.reduced),
        rows_at_once_(order.chains),
        chunk_rows_(order.chunk) {}

  int64_t chunks() const { return ceil_divide(reduced_, chunk_rows_); }
  int64_t place(int64_t kept, int64_t chunk) const { return chunk * kept_ + kept; }

  void run(const BoundProgram& program, const Folds& folds) const {
    const bool only_reads = program.code() == nullptr && program->only_reads();
    const bool is_unbuffered = only_reads || (program.is_fused() && !program.code()->packs());
    const int64_t itemsize = widest_item(folds);
    // Seen as a matrix, the partial results have a tile for each task.
    const Tiling tasks(chunks() * kept_, kept_, 1,
                       is_unbuffered ? kWidestTotals / itemsize : kBlock);
    const auto run_tasks = [&](int64_t begin, int64_t end, int) {
      const int64_t capacity = std::min(rows_at_once_, reduced_) * tasks.capacity();
      const Scratch scratch(folds.size(), capacity * itemsize);
      SmallVector<std::byte*, 2> totals;
      for (int i = 0; i < folds.size(); ++i) totals.push_back(scratch.block(i));
      const auto for_each_task = [&](const auto& fold) {
        tasks.for_each(begin, end, [&](const Tile& task) {
          const int64_t first = task.start / kept_ * chunk_rows_;
          const Tile terms = {first * kept_ + task.start % kept_,
                              std::min(chunk_rows_, reduced_ - first), task.columns, kept_};
          fold(terms, task.start);
          finish(task, std::min(rows_at_once_, terms.rows), totals, folds);
        });
      };
      if (program.is_fused()) {
        TileRunner runner(*program.code(), program.addresses(), capacity);
        for_each_task([&](const Tile& terms, int64_t) {
          fold_by_code(terms, *program.code(), runner, totals, folds);
        });
      } else {
        Evaluator evaluator(program, capacity);
        for_each_task([&](const Tile& terms, int64_t partial) {
          fold_by_loops(terms, partial, only_reads, evaluator, totals, folds);
        });
      }
    };
    parallel_for(threads_for(kept_ * reduced_ * program->cost()), tasks.count(), run_tasks);
  }

 private:
  // The rows of `terms` from `row` on that join the chains together.
  Tile turn(const Tile& terms, int64_t row) const {
    return {terms.start + row * kept_, std::min(rows_at_once_, terms.rows - row), terms.columns,
            kept_};
  }

  void fold_by_code(const Tile& terms, const TileCode& code, TileRunner& runner,
                    Destinations totals, const Folds& folds) const {
    for (int i = 0; const Fold& out : folds) {
      const uint64_t identity = identity_bits(out.reduction, out.dtype);
      find_pack_loop(out.itemsize())({1, turn(terms, 0).size(), 0, 0}, &identity, totals[i++]);
    }
    if (code.ending() == codegen::Ending::kFoldColumns) {
      const int64_t rows = code.run_length() <= kBlock ? terms.rows : kStreams;
      for (int64_t row = 0; row < terms.rows; row += rows) {
        runner.run(
            {terms.start + row * kept_, std::min(rows, terms.rows - row), terms.columns, kept_},
            totals, /*pitch=*/0);
      }
      return;
    }
    for (int64_t row = 0; row < terms.rows; row += rows_at_once_)
      runner.run(turn(terms, row), totals);
  }

  void fold_by_loops(const Tile& terms, int64_t partial, bool only_reads, Evaluator& evaluator,
                     Destinations totals, const Folds& folds) const {
    const int64_t first = terms.start / kept_;
    const int64_t width = terms.columns;
    for (int64_t row = 0; row < terms.rows; row += rows_at_once_) {
      const Tile tile = turn(terms, row);
      evaluator.run(tile, row == 0 ? totals : Destinations());
      if (const Fold& out = folds[0]; out.positions != nullptr) {
        int64_t* positions = out.positions + partial;
        const int64_t done = row == 0 ? 1 : 0;
        if (row == 0) std::fill_n(positions, width, first);
        out.loops->columns(evaluator.result() + done * width * out.itemsize(),
                           {tile.rows - done, width, width, 1}, totals[0], first + row + done,
                           positions);
      } else if (row != 0) {
        // The next tiles of an array follow this one in memory, and are read along with it.
        const int64_t tiles =
            only_reads ? std::clamp<int64_t>((terms.rows - row) / rows_at_once_, 1, kStreams) : 1;
        for (int i = 0; i < folds.size(); ++i) {
          folds[i].loops->columns(evaluator.result(i),
                                  {tiles, tile.size(), rows_at_once_ * kept_, 1}, totals[i], 0,
                                  nullptr);
        }
        row += (tiles - 1) * rows_at_once_;
      }
    }
  }

  static void finish(const Tile& task, int64_t chains, Destinations totals, const Folds& folds) {
    for (int i = 0; const Fold& out : folds) {
      std::byte* const total = totals[i++];
      if (out.positions == nullptr) fold_halves(out, total, chains, task.columns);
      std::memcpy(out.values + task.start * out.itemsize(), total, task.columns * out.itemsize());
    }
  }

  static void fold_halves(const Fold& fold, std::byte* totals, int64_t rows, int64_t width) {
    const auto combine = [&](const void* more, int64_t count) {
      fold.loops->columns(more, {1, count, 0, 1}, totals, 0, nullptr);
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
void reduce_in_stages(const BoundProgram& program, int64_t kept, const FoldOrder& order,
                      const Folds& folds) {
  const Stage stage(kept, order);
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
    reduce_in_stages<Stage>({read, {{&partial.values, 1}, {}}}, kept, order.next_stage(), {out});
    for (int64_t k = 0; out.positions != nullptr && k < kept; ++k) {
      out.positions[k] = partial.positions[stage.place(k, out.positions[k])];
    }
  }
}

// Whether it can stop at the first term that decides it.
bool is_search(const Pass& pass) {
  return pass.output().dtype == bool_ && element_count(pass.output().layout.shape) == 1;
}

void reduce_all(const BoundProgram& program, int64_t kept, const FoldOrder& order, Folds folds) {
  const std::span<const Address> outputs = program.addresses().outputs;
  const int64_t reduced = order.reduced;
  const bool along_rows = order.along_rows;
  for (int i = 0; i < folds.size(); ++i) folds[i].values = outputs[i];
  Fold& first = folds[0];
  if (first.dtype == bool_ && kept == 1 && !finds_position(first.reduction) &&
      !program->can_fail()) {
    const bool is_any = first.reduction == Reduction::kMax || first.reduction == Reduction::kFmax;
    *first.values = static_cast<std::byte>(gives_anywhere(program, reduced, is_any) == is_any);
    return;
  }
  if (goes_in_order(first.reduction, first.dtype)) {
    const Series series = {along_rows ? kept : 1, reduced, along_rows ? 1 : kept};
    return accumulate(program, ScalarOp::kMultiply, first.dtype, series, Keep::kLast, first.values);
  }
  std::optional<Scratch> winners;
  if (finds_position(first.reduction)) {
    winners.emplace(1, kept * first.itemsize());
    first.positions = reinterpret_cast<int64_t*>(std::exchange(first.values, winners->block(0)));
  }
  const auto stages = along_rows ? &reduce_in_stages<RowStage> : &reduce_in_stages<ColumnStage>;
  stages(program, kept, order, folds);
}

}  // namespace

CompiledPass compile(const Reduce&, const Pass& pass) {
  return compile_reduction(pass, FoldOrder(pass));
}

CompiledPass compile_reduction(const Pass& band, const FoldOrder& order) {
  Folds folds;
  for (int i = 0; i < band.results.size(); ++i) {
    const DType dtype = band.program[band.results[i]].dtype;
    folds.push_back({band.reduction(i), dtype, &find_fold_loops(band.reduction(i), dtype)});
  }
  const Dims& reduced_axes = std::get<Reduce>(band.primitive).axes;
  Dims kept_axes;
  for (int axis = 0; axis < band.domain.size(); ++axis) {
    if (!reduced_axes.contains(axis)) kept_axes.push_back(axis);
  }
  Dims axes = order.along_rows ? kept_axes : reduced_axes;
  axes.append(order.along_rows ? reduced_axes : kept_axes);

  using enum codegen::Ending;
  const Fold& first = folds[0];
  const bool needs_terms = finds_position(first.reduction) || is_search(band) ||
                           goes_in_order(first.reduction, first.dtype);
  const TileCode::Use use = {needs_terms         ? kStore
                             : order.along_rows  ? kFoldRows
                             : order.chains == 1 ? kFoldColumns
                                                 : kAccumulate,
                             order.reduced};
  return [order, folds, program = Program(band, axes, use),
          kept = element_count(band.output().layout.shape)](const Addresses& at) {
    reduce_all({program, at}, kept, order, folds);
  };
}

}  // namespace weft::detail::cpu

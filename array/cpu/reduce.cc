// A reduction is a series of passes. Each folds fixed-length chunks of the reduced elements into
// partial results, which the next pass reduces in turn. The chunks follow from the logical shape
// alone, so any thread may take any of them, and rounding errors grow only with the tree's depth.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <utility>

#include "weft/array/cpu/accumulate.h"
#include "weft/array/cpu/allocator.h"
#include "weft/array/cpu/kernels.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/threads.h"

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

// Where a pass writes. For the arg forms, `positions` count the pass's own reduced elements.
struct Partials {
  std::byte* values;
  int64_t* positions;
};

// A pass over a domain of `kept` x `reduced` elements, which leaves `kept` x `chunks()`.
class RowPass {
 public:
  RowPass(Reduction reduction, DType dtype, int64_t kept, int64_t reduced)
      : loop_(find_fold_loops(reduction, dtype).rows),
        itemsize_(dtype.itemsize()),
        kept_(kept),
        reduced_(reduced) {}

  int64_t chunks() const { return ceil_divide(reduced_, kBlock); }
  int64_t place(int64_t kept, int64_t chunk) const { return kept * chunks() + chunk; }

  void run(const Program& program, const Partials& out) const {
    // Whether the loop takes two streams straight from an array. A tile then fills no block, and so
    // can be long.
    const bool is_paired = program.only_reads() && reduced_ * itemsize_ >= kPairedRowBytes;
    const Tiling tiling = choose_tiling(program, is_paired);
    const auto prefetching = is_paired                                      ? kByHardware
                             : reduced_ * itemsize_ >= kPrefetchingRowBytes ? kMostlyByCaller
                                                                            : kBetweenSteps;
    parallel_for(threads_for(kept_ * reduced_ * program.cost()), tiling.count(),
                 [&](int64_t begin, int64_t end, int) {
                   Evaluator evaluator(program, is_paired ? 0 : tiling.capacity(), prefetching);
                   bool is_first = true;
                   tiling.for_each(begin, end, [&](const Tile& tile) {
                     evaluator.run(tile);
                     fold(tile, std::exchange(is_first, false), evaluator, out);
                   });
                 });
  }

 private:
  // A tile holds whole chunks. Of a transposed source it also holds several rows, be they rows of
  // the domain or parts of one, so that no cache line is fetched for one element.
  Tiling choose_tiling(const Program& program, bool is_paired) const {
    const int64_t size = is_paired ? kLargestTile : program.longest_tile();
    const int64_t transposing_pitch = program.transposing_pitch();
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
  void fold(const Tile& tile, bool is_first, Evaluator& evaluator, const Partials& out) const {
    const int64_t first_row = tile.start / reduced_;
    const int64_t first_column = tile.start % reduced_;
    const int64_t first = place(first_row, first_column / kBlock);
    const auto fold_rows = [&](int64_t start, int64_t rows, int64_t length, int64_t partial,
                               int64_t continuing) {
      loop_(evaluator.result() + start * itemsize_, rows, length, out.values + partial * itemsize_,
            out.positions != nullptr ? out.positions + partial : nullptr, continuing,
            evaluator.unfetched());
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

  RowLoop loop_;
  int64_t itemsize_;
  int64_t kept_;
  int64_t reduced_;
};

// A pass over a domain of `reduced` x `kept` elements, which leaves `chunks()` x `kept`. Rows that
// are too narrow for a vector loop are taken several at a time, and those folded in halves at the
// end. The arg forms go row by row, so that the first winner stays.
class ColumnPass {
 public:
  ColumnPass(Reduction reduction, DType dtype, int64_t kept, int64_t reduced)
      : loop_(find_fold_loops(reduction, dtype).columns),
        starts_from_zero_(reduction == Reduction::kSum),
        itemsize_(dtype.itemsize()),
        kept_(kept),
        reduced_(reduced),
        rows_at_once_(reduced < kShortestRow ? 1 : std::max<int64_t>(kBlock / kept, 1)),
        chunk_rows_(kDepth * rows_at_once_) {}

  int64_t chunks() const { return ceil_divide(reduced_, chunk_rows_); }
  int64_t place(int64_t kept, int64_t chunk) const { return chunk * kept_ + kept; }

  void run(const Program& program, const Partials& out) const {
    const bool only_reads = program.only_reads();
    const auto prefetching = out.positions != nullptr ? kBetweenSteps
                             : only_reads             ? kByHardware
                                                      : kMostlyByCaller;
    // Seen as a matrix, the partial results have a tile for each task.
    const Tiling tasks(chunks() * kept_, kept_, 1, only_reads ? kWidestTotals / itemsize_ : kBlock);
    parallel_for(threads_for(kept_ * reduced_ * program.cost()), tasks.count(),
                 [&](int64_t begin, int64_t end, int) {
                   const int64_t capacity = std::min(rows_at_once_, reduced_) * tasks.capacity();
                   Evaluator evaluator(program, capacity, prefetching);
                   const Scratch scratch(1, capacity * itemsize_);
                   tasks.for_each(begin, end, [&](const Tile& task) {
                     fold(task, only_reads, evaluator, scratch.block(0), out);
                   });
                 });
  }

 private:
  void fold(const Tile& task, bool only_reads, Evaluator& evaluator, std::byte* totals,
            const Partials& out) const {
    const int64_t first = task.start / kept_ * chunk_rows_;
    const int64_t end = std::min(first + chunk_rows_, reduced_);
    const int64_t width = task.columns;
    for (int64_t row = first; row < end; row += rows_at_once_) {
      const Tile tile = {row * kept_ + task.start % kept_, std::min(rows_at_once_, end - row),
                         width, kept_};
      evaluator.run(tile, row == first ? totals : nullptr);
      if (out.positions != nullptr) {
        int64_t* positions = out.positions + task.start;
        const int64_t done = row == first ? 1 : 0;
        if (row == first) std::fill_n(positions, width, first);
        loop_(evaluator.result() + done * width * itemsize_, {tile.rows - done, width, width, 1},
              totals, row + done, positions, {});
      } else if (row != first) {
        // The next tiles of an array follow this one in memory, and are read along with it.
        const int64_t tiles =
            only_reads ? std::clamp<int64_t>((end - row) / rows_at_once_, 1, kStreams) : 1;
        loop_(evaluator.result(), {tiles, tile.size(), rows_at_once_ * kept_, 1}, totals, 0,
              nullptr, evaluator.unfetched());
        row += (tiles - 1) * rows_at_once_;
      }
    }
    if (out.positions == nullptr) fold_halves(totals, std::min(rows_at_once_, end - first), width);
    std::memcpy(out.values + task.start * itemsize_, totals, width * itemsize_);
  }

  void fold_halves(std::byte* totals, int64_t rows, int64_t width) const {
    while (rows > 1) {
      const int64_t lower = ceil_divide(rows, 2);
      combine(totals, totals + lower * width * itemsize_, (rows - lower) * width);
      rows = lower;
    }
    // As in NumPy and along rows, a sum of negative zeros is +0.
    alignas(kCacheLine) static constexpr std::array<std::byte, kWidestTotals> kZeros = {};
    if (starts_from_zero_) combine(totals, kZeros.data(), width);
  }

  void combine(std::byte* totals, const void* more, int64_t count) const {
    loop_(more, {1, count, 0, 1}, totals, 0, nullptr, {});
  }

  ColumnLoop loop_;
  bool starts_from_zero_;
  int64_t itemsize_;
  int64_t kept_;
  int64_t reduced_;
  int64_t rows_at_once_;
  int64_t chunk_rows_;
};

// Whether a bool program gives `wanted` anywhere. It stops at the first sight of it, and wakes no
// thread if that comes early.
bool gives_anywhere(const Program& program, int64_t size, bool wanted) {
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
    parallel_for(threads_for(size * program.cost() / 2), tiling.count(), search);
  return seen;
}

// Recurses once for each pass, and every pass shrinks the work at least a hundredfold.
template <class Pass>
void reduce_in_passes(Reduction reduction, DType dtype, const Program& program, int64_t kept,
                      int64_t reduced, const Partials& out) {
  const Pass pass(reduction, dtype, kept, reduced);
  if (pass.chunks() == 1) return pass.run(program, out);

  const int64_t count = kept * pass.chunks();
  const BufferRef values = allocate(count * dtype.itemsize());
  const BufferRef positions =
      out.positions != nullptr ? allocate(count * int64.itemsize()) : BufferRef();
  const Partials partials = {values->data(),
                             positions ? reinterpret_cast<int64_t*>(positions->data()) : nullptr};
  pass.run(program, partials);
  reduce_in_passes<Pass>(reduction, dtype, Program(*values, dtype, count), kept, pass.chunks(),
                         out);
  if (out.positions == nullptr) return;
  for (int64_t i = 0; i < kept; ++i)
    out.positions[i] = partials.positions[pass.place(i, out.positions[i])];
}

}  // namespace

void run(const Reduce& reduce, const Kernel& kernel, Buffers buffers, Buffer& output) {
  Dims kept_axes;
  bool ends_in_reduced_axis = true;
  for (int axis = 0; axis < kernel.domain.size(); ++axis) {
    const bool is_reduced = reduce.axes.contains(axis);
    if (!is_reduced) kept_axes.push_back(axis);
    if (kernel.domain[axis] > 1) ends_in_reduced_axis = is_reduced;
  }
  const int64_t kept = element_count(kernel.output.layout.shape);
  const int64_t reduced = element_count(kernel.domain) / kept;
  const bool along_rows = ends_in_reduced_axis && reduced >= kShortestRow;
  Dims order = along_rows ? kept_axes : reduce.axes;
  order.append(along_rows ? reduce.axes : kept_axes);

  const DType dtype = kernel.program[kernel.results[0]].dtype;
  const Program program(kernel, buffers, order);
  if (dtype == bool_ && kept == 1 && !finds_position(reduce.reduction) && !program.can_fail()) {
    const bool is_any = reduce.reduction == Reduction::kMax || reduce.reduction == Reduction::kFmax;
    *output.data() = static_cast<std::byte>(gives_anywhere(program, reduced, is_any) == is_any);
    return;
  }
  // Regrouped, a product could overflow in one part and meet a zero in another, and give NaN.
  if (reduce.reduction == Reduction::kProd && is_float(dtype)) {
    const Series series = {along_rows ? kept : 1, reduced, along_rows ? 1 : kept};
    return accumulate(program, ScalarOp::kMultiply, dtype, series, Keep::kLast, output.data());
  }
  Partials out = {output.data(), nullptr};
  BufferRef winners;
  if (finds_position(reduce.reduction)) {
    winners = allocate(kept * dtype.itemsize());
    out = {winners->data(), reinterpret_cast<int64_t*>(output.data())};
  }
  const auto passes = along_rows ? &reduce_in_passes<RowPass> : &reduce_in_passes<ColumnPass>;
  passes(reduce.reduction, dtype, program, kept, reduced, out);
}

}  // namespace weft::detail::cpu

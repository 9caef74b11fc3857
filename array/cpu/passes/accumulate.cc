#include "weft/array/cpu/passes/accumulate.h"

#include <algorithm>
#include <concepts>
#include <type_traits>

#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/passes/combination.h"
#include "weft/array/cpu/passes/passes.h"
#include "weft/array/cpu/passes/running_sum.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

// Each step waits for the one before, in the units of `threads_for`.
constexpr int64_t kStepCost = 8;

// What a series is accumulated in. A float32 sum would drift, and stall at 2^24 times its terms.
template <ScalarOp kOp, class T>
using Accumulator = std::conditional_t<kOp == ScalarOp::kAdd && std::same_as<T, float>, double, T>;

using AccumulateLoop = void (*)(const std::byte* block, const Tile& tile, const Series& series,
                                Keep keep, std::byte* accumulators, std::byte* output);

// Takes a tile whose pitch is `series.inner`. `accumulators` has one for each of its columns, as
// the tile above left them.
template <ScalarOp kOp, class T>
void accumulate_tile(const std::byte* block, const Tile& tile, const Series& series, Keep keep,
                     std::byte* accumulators, std::byte* output) {
  using Wide = Accumulator<kOp, T>;
  const auto [outer, length, inner] = series;
  const int64_t width = tile.columns;
  const int64_t row = tile.start / inner;
  const int64_t advance = keep == Keep::kAll ? inner : 0;
  const T* __restrict next = reinterpret_cast<const T*>(block);
  Wide* __restrict running = reinterpret_cast<Wide*>(accumulators);
  T* __restrict out = reinterpret_cast<T*>(output) +
                      (keep == Keep::kAll ? tile.start : row / length * inner + tile.start % inner);

  for (int64_t left = tile.rows, position = row % length; left > 0; position = 0) {
    int64_t rows = std::min(left, length - position);
    left -= rows;
    if (position == 0) {
      for (int64_t j = 0; j < width; ++j) running[j] = out[j] = *next++;
      --rows;
    } else {
      out -= advance;
    }
    if (width == 1) {
      Wide value = *running;
      for (; rows > 0; --rows) {
        value = combined<kOp, Wide>(value, *next++);
        *(out += advance) = static_cast<T>(value);
      }
      *running = value;
    }
    for (; rows > 0; --rows, next += width) {
      out += advance;
      for (int64_t j = 0; j < width; ++j) {
        running[j] = combined<kOp, Wide>(running[j], next[j]);
        out[j] = static_cast<T>(running[j]);
      }
    }
    out += inner;
  }
}

}  // namespace

void accumulate(const BoundProgram& program, ScalarOp op, DType dtype, const Series& series,
                Keep keep, std::byte* output) {
  const auto loop = with_combination<AccumulateLoop>(
      op, dtype, []<ScalarOp kOp, class T>() { return &accumulate_tile<kOp, T>; });
  const int64_t rows_at_once = std::max<int64_t>(kBlock / series.inner, 1);
  // Seen as a matrix, the starts of the series have a tile for each task.
  const Tiling tasks(series.outer * series.inner, series.inner,
                     std::max<int64_t>(rows_at_once / series.length, 1), kBlock);
  const int64_t size = series.outer * series.length * series.inner;
  parallel_for(threads_for(size * (program->cost() + kStepCost)), tasks.count(),
               [&](int64_t begin, int64_t end, int) {
                 Evaluator evaluator(program, std::min(size, kBlock));
                 const Scratch accumulators(1, std::min(series.inner, kBlock) * float64.itemsize());
                 tasks.for_each(begin, end, [&](const Tile& task) {
                   const int64_t first_row = task.start / series.inner * series.length;
                   const int64_t end_row = first_row + task.rows * series.length;
                   for (int64_t row = first_row; row < end_row; row += rows_at_once) {
                     const Tile tile = {row * series.inner + task.start % series.inner,
                                        std::min(rows_at_once, end_row - row), task.columns,
                                        series.inner};
                     evaluator.run(tile);
                     loop(evaluator.result(), tile, series, keep, accumulators.block(0), output);
                   }
                 });
               });
}

CompiledPass compile(const Scan& scan, const Pass& pass) {
  const Shape& domain = pass.domain;
  const Series series = {element_count(sub_shape(domain, 0, scan.axis)), domain[scan.axis],
                         element_count(sub_shape(domain, scan.axis + 1, domain.size()))};
  const DType dtype = pass.output().dtype;
  const bool is_long_row = series.inner == 1 && series.length >= kShortestRunningSum;
  const bool in_pieces = scan.reduction == Reduction::kSum && is_float(dtype) && is_long_row;
  return [=, program = Program(pass), op = scalar_op_of(scan.reduction)](const Addresses& at) {
    const BoundProgram terms(program, at);
    if (in_pieces) return running_sum(terms, dtype, series.outer, series.length, at.output());
    accumulate(terms, op, dtype, series, Keep::kAll, at.output());
  };
}

}  // namespace weft::detail::cpu

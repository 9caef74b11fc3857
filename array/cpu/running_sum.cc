#include "weft/array/cpu/running_sum.h"

#include <span>
#include <utility>

#include "weft/array/cpu/allocator.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {
namespace {

// Short enough for a processor to overlap the additions of several pieces.
constexpr int64_t kPiece = 32;

template <class T>
class RunningSum {
 public:
  RunningSum(int64_t rows, int64_t length, std::byte* output)
      : rows_(rows),
        length_(length),
        pieces_(ceil_divide(length, kPiece)),
        tiling_(rows * length, length, 1, kBlock),
        memory_(allocate(rows * pieces_ * int64_t{sizeof(T)})),
        totals_(reinterpret_cast<T*>(memory_->data())),
        output_(reinterpret_cast<T*>(output)) {}

  void run(const Program& program) const {
    const int threads = threads_for(rows_ * length_ * (program.cost() + 2));
    parallel_for(threads, tiling_.count(), [&](int64_t begin, int64_t end, int) {
      Evaluator evaluator(program, tiling_.capacity());
      tiling_.for_each(begin, end, [&](const Tile& tile) {
        evaluator.run(tile);
        sum_pieces(tile, evaluator.result<T>());
      });
    });
    for (T* row = totals_; row != totals_ + rows_ * pieces_; row += pieces_) {
      T earlier = kNothing;
      for (T& total : std::span(row, pieces_)) earlier += std::exchange(total, earlier);
    }
    parallel_for(threads, tiling_.count(), [&](int64_t begin, int64_t end, int) {
      tiling_.for_each(begin, end, [&](const Tile& tile) { add_earlier_pieces(tile); });
    });
  }

 private:
  // Adding it does not even change the sign of a zero.
  static constexpr T kNothing = -T{0};

  // Calls `visit(first, count, total)` for each piece. A whole one has a count that is known at
  // compile time.
  template <class Visit>
  void for_each_piece(const Tile& tile, const Visit& visit) const {
    T* total = totals_ + tile.start / length_ * pieces_ + tile.start % length_ / kPiece;
    int64_t first = 0;
    for (; first + kPiece <= tile.columns; first += kPiece) visit(first, kPiece, *total++);
    if (first < tile.columns) visit(first, tile.columns - first, *total);
  }

  void sum_pieces(const Tile& tile, const T* values) const {
    T* const out = output_ + tile.start;
    for_each_piece(tile, [=](int64_t first, int64_t count, T& total) {
      T sum = kNothing;
      for (int64_t i = 0; i < count; ++i) out[first + i] = sum += values[first + i];
      total = sum;
    });
  }

  void add_earlier_pieces(const Tile& tile) const {
    T* const out = output_ + tile.start;
    for_each_piece(tile, [=](int64_t first, int64_t count, T earlier) {
      for (int64_t i = 0; i < count; ++i) out[first + i] += earlier;
    });
  }

  int64_t rows_;
  int64_t length_;
  int64_t pieces_;  // In a row.
  Tiling tiling_;
  BufferRef memory_;
  T* totals_;
  T* output_;
};

}  // namespace

void running_sum(const Program& program, DType dtype, int64_t rows, int64_t length,
                 std::byte* output) {
  if (dtype == float32) return RunningSum<float>(rows, length, output).run(program);
  RunningSum<double>(rows, length, output).run(program);
}

}  // namespace weft::detail::cpu

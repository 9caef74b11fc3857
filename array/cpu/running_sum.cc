#include "weft/array/cpu/running_sum.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/threads.h"

namespace weft::detail::cpu {
namespace {

// It decides the bits.
constexpr int64_t kPiece = 32;
constexpr int kSideBySide = 4;
constexpr int64_t kPiecesInTile = kBlock / kPiece;
// So many tiles are still in a core's L2 when it comes back to them.
constexpr int64_t kTilesForThread = 32;

template <class T>
class RunningSum {
 public:
  RunningSum(const Program& program, int64_t rows, int64_t length, std::byte* output)
      : program_(program),
        length_(length),
        tiling_(rows * length, length, 1, kBlock),
        threads_(threads_for(rows * length * (program.cost() + 2))),
        batch_(threads_ * kTilesForThread),
        totals_(batch_, kPiecesInTile * sizeof(T)),
        output_(reinterpret_cast<T*>(output)) {}

  void run() const {
    T earlier = kNothing;
    for (int64_t first = 0; first < tiling_.count(); first += batch_) {
      const int64_t count = std::min(batch_, tiling_.count() - first);
      // Calls `visit(tile, totals of its pieces)` for a range of the batch.
      const auto for_each_tile = [&](int64_t begin, int64_t end, const auto& visit) {
        tiling_.for_each(first + begin, first + end,
                         [&](const Tile& tile) { visit(tile, totals_.block<T>(begin++)); });
      };
      parallel_for(threads_, count, [&](int64_t begin, int64_t end, int) {
        Evaluator evaluator(program_, tiling_.capacity(), /*leaves_prefetching=*/true);
        for_each_tile(begin, end, [&](const Tile& tile, T* totals) {
          evaluator.run(tile);
          sum_pieces(tile, evaluator, totals);
        });
      });
      for_each_tile(0, count, [&](const Tile& tile, T* totals) {
        T sum = tile.start % length_ == 0 ? kNothing : earlier;
        for (T& total : std::span(totals, ceil_divide(tile.columns, kPiece))) {
          sum += std::exchange(total, sum);
        }
        earlier = sum;
      });
      parallel_for(threads_, count, [&](int64_t begin, int64_t end, int) {
        for_each_tile(begin, end,
                      [&](const Tile& tile, T* totals) { add_earlier_pieces(tile, totals); });
      });
    }
  }

 private:
  // Adding it does not even change the sign of a zero.
  static constexpr T kNothing = -T{0};

  // Takes `kPieces` pieces of `count` elements side by side, since each addition waits for the
  // last.
  template <int kPieces>
  static void sum_side_by_side(const T* values, int64_t count, T* out, T* totals) {
    std::array<T, kPieces> sums;
    sums.fill(kNothing);
    for (int64_t i = 0; i < count; ++i) {
      for (int p = 0; p < kPieces; ++p) out[p * kPiece + i] = sums[p] += values[p * kPiece + i];
    }
    std::ranges::copy(sums, totals);
  }

  void sum_pieces(const Tile& tile, Evaluator& evaluator, T* totals) const {
    constexpr int64_t kGroup = kSideBySide * kPiece;
    constexpr int64_t kLines = kGroup * sizeof(T) / kCacheLine;
    const T* const values = evaluator.result<T>();
    T* const out = output_ + tile.start;
    Lookahead next_out(reinterpret_cast<uintptr_t>(out + tile.columns), kBlock * sizeof(T), 1, 0);
    int64_t first = 0;
    for (; first + kGroup <= tile.columns; first += kGroup) {
      for (Lookahead& lookahead : evaluator.unfetched()) lookahead.fetch(kLines);
      next_out.fetch(kLines);
      sum_side_by_side<kSideBySide>(values + first, kPiece, out + first, totals + first / kPiece);
    }
    for (; first < tile.columns; first += kPiece) {
      sum_side_by_side<1>(values + first, std::min(kPiece, tile.columns - first), out + first,
                          totals + first / kPiece);
    }
  }

  void add_earlier_pieces(const Tile tile, const T* earlier) const {
    const auto add = [](T value, T* piece, int64_t count) {
      for (int64_t i = 0; i < count; ++i) piece[i] += value;
    };
    T* piece = output_ + tile.start;
    int64_t left = tile.columns;
    for (; left >= kPiece; left -= kPiece, piece += kPiece) add(*earlier++, piece, kPiece);
    if (left > 0) add(*earlier, piece, left);
  }

  const Program& program_;
  int64_t length_;
  Tiling tiling_;
  int threads_;
  int64_t batch_;   // In tiles.
  Scratch totals_;  // A block for each tile of a batch.
  T* output_;
};

}  // namespace

void running_sum(const Program& program, DType dtype, int64_t rows, int64_t length,
                 std::byte* output) {
  if (dtype == float32) return RunningSum<float>(program, rows, length, output).run();
  RunningSum<double>(program, rows, length, output).run();
}

}  // namespace weft::detail::cpu

#include "weft/array/cpu/passes/running_sum.h"

#include <algorithm>
#include <span>
#include <utility>

#include "weft/array/cpu/loops/scan.h"
#include "weft/array/cpu/passes/program.h"
#include "weft/array/cpu/runtime/thread_pool.h"
#include "weft/array/cpu/runtime/threads.h"

namespace weft::detail::cpu {
namespace {

constexpr int64_t kPiecesInTile = kBlock / kPiece;
// So many tiles are still in a core's L2 when it comes back to them.
constexpr int64_t kTilesForThread = 32;

template <class T>
class RunningSum {
 public:
  RunningSum(const BoundProgram& program, int64_t rows, int64_t length, std::byte* output)
      : program_(program),
        length_(length),
        tiling_(rows * length, length, 1, kBlock),
        threads_(threads_for(rows * length * (program->cost() + 2))),
        batch_(threads_ * kTilesForThread),
        totals_(batch_, kPiecesInTile * sizeof(double)),
        output_(reinterpret_cast<T*>(output)) {}

  void run() const {
    double earlier = kNothing<double>;
    for (int64_t first = 0; first < tiling_.count(); first += batch_) {
      const int64_t count = std::min(batch_, tiling_.count() - first);
      // Calls `visit(tile, totals of its pieces)` for a range of the batch.
      const auto for_each_tile = [&](int64_t begin, int64_t end, const auto& visit) {
        tiling_.for_each(first + begin, first + end,
                         [&](const Tile& tile) { visit(tile, totals_.block<double>(begin++)); });
      };
      parallel_for(threads_, count, [&](int64_t begin, int64_t end, int) {
        Evaluator evaluator(program_, tiling_.capacity());
        for_each_tile(begin, end, [&](const Tile& tile, double* totals) {
          evaluator.run(tile);
          sum_pieces(evaluator.result<T>(), tile.columns, output_ + tile.start, totals);
        });
      });
      for_each_tile(0, count, [&](const Tile& tile, double* totals) {
        double sum = tile.start % length_ == 0 ? kNothing<double> : earlier;
        for (double& total : std::span(totals, ceil_divide(tile.columns, kPiece))) {
          sum += std::exchange(total, sum);
        }
        earlier = sum;
      });
      parallel_for(threads_, count, [&](int64_t begin, int64_t end, int) {
        for_each_tile(begin, end, [&](const Tile& tile, double* totals) {
          add_to_pieces(totals, tile.columns, output_ + tile.start);
        });
      });
    }
  }

 private:
  const BoundProgram& program_;
  int64_t length_;
  Tiling tiling_;
  int threads_;
  int64_t batch_;   // In tiles.
  Scratch totals_;  // A block for each tile of a batch.
  T* output_;
};

}  // namespace

void running_sum(const BoundProgram& program, DType dtype, int64_t rows, int64_t length,
                 std::byte* output) {
  if (dtype == float32) return RunningSum<float>(program, rows, length, output).run();
  RunningSum<double>(program, rows, length, output).run();
}

}  // namespace weft::detail::cpu

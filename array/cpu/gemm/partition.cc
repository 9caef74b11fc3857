#include "weft/array/cpu/gemm/partition.h"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace weft::detail::cpu {
namespace {

// Costs are in vector multiply-adds, which take about a cycle.
constexpr double kCostToMoveVector = 2;
constexpr double kCostToStartProduct = 64;
// Handing work to a core that shares no cache takes most of this.
constexpr double kLeastCostForThread = 12288;

// Once pieces are this large, each thread gets several, so that a fast core can relieve a slow one.
constexpr double kAmplePieceCost = 1 << 23;
constexpr int kMostPiecesForThread = 8;

// Bringing in an operand's row or column costs about as much as multiplying it by this many others.
constexpr int64_t kEdgeCost = 16;

double cost_of_product(int64_t m, int64_t n, int64_t k, int64_t lanes) {
  const auto rows = static_cast<double>(m);
  const auto depth = static_cast<double>(k);
  const auto vectors = static_cast<double>(divide_up(n, lanes));
  return kCostToStartProduct + vectors * (rows * depth + kCostToMoveVector * (rows + depth));
}

int at_most(int limit, double wanted) {
  return static_cast<int>(std::max(1.0, std::min<double>(wanted, limit)));
}

// The time until the last thread finishes, in arbitrary units.
double duration(const Partition& plan, int64_t batch) {
  const int64_t height = plan.rows.start(1);
  const int64_t width = plan.columns.start(1);
  const int64_t rounds = divide_up(batch * plan.rows.parts * plan.columns.parts, plan.threads);
  return static_cast<double>(rounds) * static_cast<double>(height + kEdgeCost) *
         static_cast<double>(width + kEdgeCost);
}

}  // namespace

Partition partition(int64_t m, int64_t n, int64_t k, int64_t batch, const PieceShape& shape,
                    int threads) {
  const double cost = static_cast<double>(batch) * cost_of_product(m, n, k, shape.lanes);
  Partition best{.rows = {m, shape.row_granule},
                 .columns = {n, shape.column_granule, divide_up(n, shape.max_columns)},
                 .threads = at_most(threads, cost / kLeastCostForThread)};
  if (best.threads == 1) return best;

  const int64_t each = at_most(kMostPiecesForThread, cost / best.threads / kAmplePieceCost);
  const int64_t pieces = divide_up(best.threads * each, batch);
  const int64_t most_columns = std::min(best.columns.parts + pieces, best.columns.granules());
  double shortest = std::numeric_limits<double>::infinity();
  for (Partition plan = best; plan.columns.parts <= most_columns; ++plan.columns.parts) {
    plan.rows.parts = std::min(divide_up(pieces, plan.columns.parts), plan.rows.granules());
    if (const double time = duration(plan, batch); time < shortest) {
      shortest = time;
      best = plan;
    }
  }
  return best;
}

}  // namespace weft::detail::cpu

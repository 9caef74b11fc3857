// Gathers and scatters.

#include "weft/graph/grad.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/reduce.h"
#include "weft/ops/math/rounding.h"
#include "weft/ops/math/statistics.h"
#include "weft/tests/benchmarks/programs/program.h"

namespace weft::benchmarks {
namespace {

Inputs documents(Generator& rng, int64_t words, int64_t width, int64_t count, int64_t length) {
  return {rng.normal({words, width}), rng.integers(0, words, {count, length})};
}

Results embedding_bag(const Array& table, const Array& ids) { return {np::mean(table(ids), 1)}; }

Inputs lookups(Generator& rng, int64_t words, int64_t width, int64_t count) {
  return {rng.normal({words, width}), rng.integers(0, words, count), rng.normal({count, width})};
}

Results embedding_gradient(const Array& table, const Array& ids, const Array& targets) {
  const auto loss = [&](const Array& t) { return np::sum(np::square(t(ids) - targets)); };
  return {np::grad(loss)(table)};
}

Inputs records(Generator& rng, int64_t count, int64_t groups) {
  return {rng.integers(0, groups, count), rng.normal(count), rng.normal(groups)};
}

// Each group's mean, in which its prior counts as ten records, and each record's residual.
Results group_by(const Array& keys, const Array& values, const Array& prior) {
  Array counts = np::zeros(prior.shape(), int64);
  Array sums = np::zeros(prior.shape());
  counts.at(keys).add(1);
  sums.at(keys).add(values);
  const Array means = (sums + 10 * prior) / (counts.astype(float32) + 10);
  return {means, values - means(keys)};
}

Inputs particles(Generator& rng, int64_t count, int64_t height, int64_t width) {
  return {rng.uniform({height, width}), rng.uniform(count, {.high = width - 1}),
          rng.uniform(count, {.high = height - 1}), rng.uniform(count)};
}

// Shares each particle's mass among the four nearest points of a grid.
Results cloud_in_cell(const Array& grid, const Array& x, const Array& y, const Array& mass) {
  const int64_t width = grid.shape(1);
  const Array cell = y.astype(int32) * width + x.astype(int32);
  const Array right = x - np::floor(x);
  const Array lower = mass * (y - np::floor(y));
  const Array upper = mass - lower;
  const Array left = 1 - right;
  Array total = grid.reshape(-1);
  total.at(cell).add(upper * left);
  total.at(cell + 1).add(upper * right);
  total.at(cell + width).add(lower * left);
  total.at(cell + (width + 1)).add(lower * right);
  return {total.reshape(grid.shape())};
}

}  // namespace

std::vector<Program> indexing_programs() {
  return {program("embedding_bag", documents, embedding_bag),
          program("embedding_gradient", lookups, embedding_gradient),
          program("group_by", records, group_by),
          program("cloud_in_cell", particles, cloud_in_cell)};
}

}  // namespace weft::benchmarks

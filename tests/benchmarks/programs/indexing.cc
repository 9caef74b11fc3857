// Gathers and scatters.

#include "weft/graph/grad.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/histogram.h"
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
  const Array counts = np::bincount(keys, {.minlength = prior.size()});
  const Array sums = np::bincount(keys, {.weights = values, .minlength = prior.size()});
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
  const auto deposit = [&](int64_t offset, const Array& share) {
    return np::bincount(cell + offset, {.weights = share, .minlength = grid.size()});
  };
  const Array added = deposit(0, upper * (1 - right)) + deposit(1, upper * right) +
                      deposit(width, lower * (1 - right)) + deposit(width + 1, lower * right);
  return {grid + added.reshape(grid.shape())};
}

}  // namespace

// The length of a `bincount` depends on the values.
std::vector<Program> indexing_programs() {
  return {program("embedding_bag", documents, embedding_bag),
          program("embedding_gradient", lookups, embedding_gradient),
          plain_only(program("group_by", records, group_by)),
          plain_only(program("cloud_in_cell", particles, cloud_in_cell))};
}

}  // namespace weft::benchmarks

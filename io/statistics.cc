// The array is cut into rows that fit in a cache. One kernel takes each row through several
// reductions, so that memory is read once, and the host merges the few numbers that each row
// leaves.

#include "weft/io/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "weft/array/array.h"
#include "weft/array/host.h"
#include "weft/array/prim.h"
#include "weft/array/prim/snapshot.h"
#include "weft/array/print/elements.h"

namespace weft::detail {
namespace {

using enum Reduction;

// A row of up to this length stays in L2 from its first reduction to its last.
constexpr int64_t kRowLength = 64 << 10;
// So few elements are read sooner than a plan is made.
constexpr int64_t kFewElements = 1024;

// Between these magnitudes, no sum of squares overflows, or underflows where it matters. Any other
// comes between them when it is multiplied or divided by `kRescue`, which is exact.
constexpr double kSmallestSafe = 0x1p-400;
constexpr double kLargestSafe = 0x1p400;
constexpr double kRescue = 0x1p680;

// Holds any 64-bit integer, and the square of any double.
using Wide = long double;
static_assert(std::numeric_limits<Wide>::digits >= 64);

// What is known of some of the elements. All but the flags are about the finite ones.
struct Tally {
  int64_t count = 0;
  Wide min = inf;
  Wide max = -inf;
  Wide sum = 0;
  Wide squares = 0;  // Of the deviations from their own mean.
  bool has_positive_infinity = false;
  bool has_negative_infinity = false;
  bool has_nan = false;

  // By the formula of Chan, Golub and LeVeque, which does not cancel when the mean dwarfs σ.
  void merge(const Tally& other) {
    has_positive_infinity |= other.has_positive_infinity;
    has_negative_infinity |= other.has_negative_infinity;
    has_nan |= other.has_nan;
    if (other.count == 0) return;
    const Wide gap = count == 0 ? 0 : other.sum / other.count - sum / count;
    squares += other.squares + gap * gap * count * other.count / (count + other.count);
    sum += other.sum;
    count += other.count;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
};

// Unlike `x(index)`, never a copy.
Array slice_at(const Array& x, int64_t index) {
  return prim::drop_axes(prim::slice_axis(x, 0, index, index + 1), {0});
}

Array fold_rows(Reduction reduction, const Array& rows) {
  Dims axes;
  for (int axis = 1; axis < rows.ndim(); ++axis) axes.push_back(axis);
  return prim::reduce(reduction, rows, axes, /*keepdims=*/true);
}

// Computes the columns together. Each has a number for each row.
template <size_t kColumns>
std::vector<std::array<Wide, kColumns>> table_of(const std::array<Array, kColumns>& columns) {
  eval(columns);
  std::vector<std::array<Wide, kColumns>> table(columns[0].shape(0));
  for (size_t column = 0; column < kColumns; ++column) {
    const std::vector<Scalar> values = read_scalars(columns[column]);
    for (size_t row = 0; row < table.size(); ++row) table[row][column] = values[row].as<Wide>();
  }
  return table;
}

// The first value if the next few crowd around it, and else zero, which need not be subtracted.
double guess_origin(Array x) {
  constexpr int64_t kSample = 16;
  while (x.ndim() > 1) x = slice_at(x, 0);
  const std::vector<Scalar> sample =
      read_scalars(prim::slice_axis(x, 0, 0, std::min(kSample, x.size())));
  const auto first = sample[0].as<double>();
  const auto is_near = [&](const Scalar& value) {
    return std::abs(value.as<double>() - first) < std::abs(first) / 2;
  };
  return std::ranges::all_of(sample, is_near) ? first : 0;
}

// Sums the distances from a guessed origin, and their squares. Gives nothing if a value is not
// finite or not of a safe size, or if the origin lies so far out that σ would lose over five bits.
std::optional<Tally> tally_quickly(const Array& rows) {
  constexpr int kMostCancellation = 64;
  const double origin = guess_origin(rows);
  const auto measure = [&] {
    const Array x = prim::widen_half(rows);
    const Array offset = origin == 0 ? prim::cast(x, float64) : prim::cast(x, float64) - origin;
    return std::array{fold_rows(kSum, offset * offset), fold_rows(kSum, offset), fold_rows(kMin, x),
                      fold_rows(kMax, x)};
  };
  const int64_t count = rows.size() / rows.shape(0);
  Tally all;
  Wide all_squares = 0;
  for (const auto& [squares, sum, min, max] : table_of(measure())) {
    if (!std::isfinite(squares)) return std::nullopt;
    all.merge({count, min, max, sum, squares - sum * sum / count});
    all_squares += squares;
  }
  all.sum += Wide{origin} * all.count;
  const Wide magnitude = std::max(-all.min, all.max);
  if (magnitude != 0 && magnitude < kSmallestSafe) return std::nullopt;
  return all_squares <= kMostCancellation * all.squares ? std::optional(all) : std::nullopt;
}

// Leaves out what is not finite, scales each row to a safe size, and measures it from its mean.
Tally tally_carefully(const Array& rows) {
  const auto measure = [&] {
    const Array x = prim::widen_half(rows);
    const Array is_finite = prim::map(ScalarOp::kAbsolute, x) < inf;
    const auto finite_or = [&](const Array& values, double other) {
      return is_float(rows.dtype()) ? prim::select(is_finite, values, other) : values;
    };
    const Array count = fold_rows(kSum, prim::cast(is_finite, uint32));
    const Array min = fold_rows(kMin, finite_or(x, inf));
    const Array max = fold_rows(kMax, finite_or(x, -inf));
    const Array magnitude =
        prim::map(ScalarOp::kMaximum, -prim::cast(min, float64), prim::cast(max, float64));
    const Array one = prim::constant(1, float64, rows.device());
    const Array scale = prim::select(magnitude > kLargestSafe, 1 / kRescue,
                                     prim::select(magnitude < kSmallestSafe, kRescue, one));
    const Array sum = fold_rows(kSum, finite_or(x, 0) * scale);
    const Array deviations = finite_or(x * scale - sum / count, 0);
    const Array squares = fold_rows(kSum, deviations * deviations);
    return std::array{count,
                      min,
                      max,
                      scale,
                      sum,
                      squares,
                      fold_rows(kFmax, x),
                      fold_rows(kFmin, x),
                      fold_rows(kMax, x)};
  };
  Tally all;
  for (const auto& row : table_of(measure())) {
    const auto& [count, min, max, scale, sum, squares, top, bottom, top_or_nan] = row;
    all.merge({static_cast<int64_t>(count), min, max, sum / scale, squares / scale / scale,
               top == inf, bottom == -inf, std::isnan(top_or_nan)});
  }
  return all;
}

// `x` is computed, and its axes are in the order of their strides.
Tally tally(const Array& x) {
  Tally all;
  if (x.size() <= kFewElements) {
    for (const Scalar& element : read_scalars(x)) {
      const auto value = element.as<Wide>();
      all.merge({std::isfinite(value) ? 1 : 0, value, value, value, 0, value == inf, value == -inf,
                 std::isnan(value)});
    }
    return all;
  }
  const int64_t slices = x.shape(0);
  if (x.size() / slices > kRowLength) {
    for (int64_t i = 0; i < slices; ++i) all.merge(tally(slice_at(x, i)));
    return all;
  }
  // Dividing the slices evenly leaves few over.
  const int64_t per_row = std::max<int64_t>(slices / ceil_divide(x.size(), kRowLength), 1);
  const int64_t in_rows = slices / per_row * per_row;
  Shape shape = x.shape();
  shape[0] = per_row;
  shape.insert_at(0, in_rows / per_row);
  const Array rows = prim::reshape(prim::slice_axis(x, 0, 0, in_rows), shape);
  const std::optional<Tally> quick = tally_quickly(rows);
  all = quick ? *quick : tally_carefully(rows);
  all.merge(tally(prim::slice_axis(x, 0, in_rows, slices)));
  return all;
}

Scalar element_of(DType dtype, Wide value) {
  if (is_float(dtype)) return value;
  return value < 0 ? Scalar(static_cast<int64_t>(value)) : Scalar(static_cast<uint64_t>(value));
}

}  // namespace

Statistics statistics_of(const Array& array) {
  Array stored = snapshot_as_stored(array);
  if (prim::widest_float(stored.device()) != float64) stored = on_host(stored);
  const int64_t repeats = array.size() / stored.size();
  const Tally all = tally(prim::reshape(stored, prim::layout_of(stored).collapsed().shape));
  Statistics result = {.finite_count = all.count * repeats,
                       .has_positive_infinity = all.has_positive_infinity,
                       .has_negative_infinity = all.has_negative_infinity,
                       .has_nan = all.has_nan};
  if (all.count == 0) return result;
  result.min = element_of(array.dtype(), all.min);
  result.max = element_of(array.dtype(), all.max);
  result.mean = static_cast<double>(std::clamp(all.sum / all.count, all.min, all.max));
  if (all.min == all.max) return result;
  result.deviation =
      static_cast<double>(std::sqrt(all.squares * repeats / (result.finite_count - 1)));
  return result;
}

}  // namespace weft::detail

#include <bit>
#include <limits>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/common/require.h"
#include "weft/ops/common/statistics.h"

namespace weft::detail {
namespace {

using enum ScalarOp;

// Where a quantile lies among sorted values: at an index, or a fraction of the way to the next.
struct Place {
  Array index;
  std::optional<Array> fraction = none;
};

Place between(const Array& position) {
  const Array index = prim::map(kFloor, position);
  return {index, position - index};
}

// Hyndman and Fan's family, in which value k of n is the quantile (k - alpha) / (n + 1 - alpha -
// beta).
Place plotting_position(const Array& q, const Array& n, double alpha, double beta) {
  return between(n * q + (alpha + q * (1 - alpha - beta)) - 1);
}

// `n` is the number of values, in the dtype of `q`.
Place locate(std::string_view method, const Array& q, const Array& n) {
  if (method == "linear") return between((n - 1) * q);
  if (method == "lower") return {prim::map(kFloor, (n - 1) * q)};
  if (method == "higher") return {prim::map(kCeil, (n - 1) * q)};
  if (method == "nearest") return {prim::map(kRint, (n - 1) * q)};
  if (method == "midpoint") {
    return between((locate("lower", q, n).index + locate("higher", q, n).index) / 2);
  }
  if (method == "inverted_cdf") return {prim::map(kCeil, n * q - 1)};
  if (method == "averaged_inverted_cdf") {
    const auto [index, fraction] = between(n * q - 1);
    return {index, prim::cast(prim::select(*fraction == 0, 0.5, 1.0), q.dtype())};
  }
  if (method == "closest_observation") {
    const auto [index, fraction] = between(n * q - 1 - 0.5);
    return {prim::select((*fraction == 0) & (index % 2 == 1), index, index + 1)};
  }
  if (method == "interpolated_inverted_cdf") return plotting_position(q, n, 0, 1);
  if (method == "hazen") return plotting_position(q, n, 0.5, 0.5);
  if (method == "weibull") return plotting_position(q, n, 0, 0);
  if (method == "median_unbiased") return plotting_position(q, n, 1.0 / 3, 1.0 / 3);
  if (method == "normal_unbiased") return plotting_position(q, n, 3.0 / 8, 3.0 / 8);
  throw ValueError(
      message("'{}' is not one of the methods: linear, lower, higher, nearest, midpoint, "
              "inverted_cdf, averaged_inverted_cdf, closest_observation, "
              "interpolated_inverted_cdf, hazen, weibull, median_unbiased, normal_unbiased",
              method));
}

// The levels as checked floats in [0, 1], of a dtype that can count to `n`. Numbers and braces stay
// float64 on the host whatever the precision, since rounding them could select a different element.
Array probabilities(const Levels& levels, int64_t n) {
  const ScopedContext host({.device = Device::cpu()});
  const Array* given = levels.q.if_array();
  const Array q = levels.q.array(given != nullptr ? prim::float_for(*given) : float64);
  if (q.ndim() > 2) throw ValueError(message("q of shape {} has more than two axes", q.shape()));
  const bool fits_float32 = n <= int64_t{1} << std::numeric_limits<float>::digits;
  const Array p = (fits_float32 ? prim::widen_half(q) : widen(q)) / levels.whole;
  return require((p >= 0) & (p <= 1), "q must be in [0, 1], or for a percentile in [0, 100]", p);
}

// The dtype of a quantile of `x` that lies between two elements.
DType interpolated_dtype(const Array& x, const Levels& levels) {
  const DType own = prim::float_for(x);
  if (prim::is_number(levels.q) || (own == float64 && x.dtype().itemsize() == 8)) return own;
  const DType of_q = prim::dtype_of(levels.q);
  const bool is_divided = levels.whole != 1 && !is_float(of_q);
  return Promotion()
      .add(x.dtype())
      .at_least_float()
      .add(is_divided ? default_float() : of_q)
      .result();
}

// The point that is a `fraction` of the way from `low` to `high`, which may be infinite.
Array interpolate(const Array& low, const Array& high, const Array& fraction) {
  const auto beside_rows = [&](const Array& value) {
    return prim::cast(value, low.dtype()).to(low.device());
  };
  const Array of_high = beside_rows(fraction);
  const Array of_low = beside_rows(1 - fraction);
  const Array gap = high - low;
  const Array is_near = prim::map(kAbsolute, gap) < inf;
  // Stepping from the nearer end keeps the result monotonic, and exact at both ends.
  const Array stepped = prim::select(of_high >= 0.5, high - gap * of_low, low + gap * of_high);
  const Array blended =
      prim::select(of_low == 0, 0, low) * of_low + prim::select(of_high == 0, 0, high) * of_high;
  return prim::select(is_near, stepped, blended);
}

// `x` as a matrix with one column for each result, which holds the elements along `axes`.
Array as_columns(const Array& x, const Dims& axes) {
  Dims order;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (!axes.contains(axis)) order.push_back(axis);
  }
  const int64_t columns = count_along(x, order);
  order.append(axes);
  return prim::reshape(prim::transpose(x, order), {columns, count_along(x, axes)}).T();
}

// Gives the last axis of `values`, which runs over those columns, the shape of a reduction.
Array from_columns(const Array& values, const Array& x, const Dims& axes, bool keepdims) {
  Shape shape = sub_shape(values.shape(), 0, values.ndim() - 1);
  for (int axis = 0; axis < x.ndim(); ++axis) {
    if (keepdims || !axes.contains(axis))
      shape.push_back(axes.contains(axis) ? 1 : x.shape()[axis]);
  }
  return prim::reshape(values, shape);
}

Array nonempty_columns(const Array& x, const Dims& axes) {
  if (count_along(x, axes) == 0) {
    throw IndexError(message("cannot take a quantile along an empty axis of shape {}", x.shape()));
  }
  return as_columns(x, axes);
}

// From each column, the element whose row is in that position of the last axis of `rows`.
Array pick(const Array& columns, const Array& rows) {
  const Array indices[] = {rows, prim::iota(columns.shape(1), columns.device())};
  return prim::gather(columns, indices, 0);
}

// A NaN sorts last in its column, and makes every statistic of that column NaN.
Array spread_nan(const Array& last_row, const Array& statistic) {
  if (!is_inexact(last_row.dtype())) return statistic;
  return prim::select(last_row == last_row, statistic, last_row);
}

Array count_numbers(const Array& columns) {
  return prim::reduce(Reduction::kSum, prim::cast(columns == columns, int64), {0});
}

}  // namespace

Array median_along(const Array& x, const Dims& axes, bool keepdims) {
  const int64_t n = count_along(x, axes);
  if (n == 0) return mean_along(x, axes, {.keepdims = keepdims});
  const Array sorted = prim::sort(as_columns(x, axes), 0);
  const Array middle = mean_along(prim::slice_axis(sorted, 0, (n - 1) / 2, n / 2 + 1), {0},
                                  {.dtype = prim::float_for(x)});
  return from_columns(spread_nan(sorted(-1), middle), x, axes, keepdims);
}

Array median_of_numbers(const Array& x, const Dims& axes, bool keepdims) {
  if (!is_inexact(x.dtype()) || x.size() == 0) return median_along(x, axes, keepdims);
  const Array sorted = prim::sort(as_columns(x, axes), 0);
  const Array n = count_numbers(sorted);
  // A column without numbers gives its last and first rows, which are NaN.
  const Array middles = pick(sorted, (n - prim::insert_axis(prim::iota(2, x.device()), 1)) >> 1);
  const Array median = prim::select((n & 1) == 1, middles(0), mean_along(middles, {0}));
  return from_columns(median, x, axes, keepdims);
}

Array quantile_along(const Array& x, const Levels& levels, const Dims& axes, bool keepdims,
                     std::string_view method) {
  const bool skips_nan = levels.skips_nan && is_float(x.dtype());
  Array p = probabilities(levels, count_along(x, axes));
  p = prim::insert_axis(p, p.ndim());  // For the columns.
  const Array sorted = prim::sort(nonempty_columns(x, axes), 0);
  // Without NaN, each column has a count of its own, and so the places are found on its device.
  if (skips_nan) {
    p = prim::cast(p, p.dtype() == float64 ? prim::widest_float(x.device()) : p.dtype())
            .to(x.device());
  }
  const Array n =
      skips_nan ? count_numbers(sorted) : prim::constant(sorted.shape(0), int64, p.device());
  const auto [index, fraction] = locate(method, p, prim::cast(n, p.dtype()));
  const auto rows_at = [&](const Array& position) {
    const Array row = prim::map(kMaximum, prim::map(kMinimum, position, n - 1), 0).to(x.device());
    return skips_nan ? pick(sorted, row) : sorted(prim::drop_axes(row, {row.ndim() - 1}));
  };

  // On a device without float64, a float may fall short of the last row.
  const Array row = prim::select(p == 1, n - 1, index.astype(int64));
  Array result = rows_at(row);
  const bool is_whole = levels.whole == 1 && !is_float(levels.q.array().dtype());
  if (fraction && !(method == "linear" && is_whole)) {
    if (x.dtype() == bool_) throw DTypeError("cannot interpolate between bools");
    result = prim::cast(interpolate(widen(result), widen(rows_at(row + 1)), *fraction),
                        interpolated_dtype(x, levels));
  }
  return from_columns(skips_nan ? result : spread_nan(sorted(-1), result), x, axes, keepdims);
}

Array weighted_quantile_along(const Array& x, const Levels& levels, const Array& weights,
                              const Dims& axes, bool keepdims) {
  const Array values = nonempty_columns(x, axes);
  const int64_t n = values.shape(0);
  const Array order = prim::argsort(values, 0);
  const Array counted = levels.skips_nan ? prim::select(x == x, weights, false) : weights;
  const Array masses = require(counted >= 0, "weights must not be negative", widen(counted));
  const Array running = prim::scan(
      Reduction::kSum, pick(as_columns(prim::broadcast(masses, x.shape()), axes), order), 0);
  const Array total = running(-1);
  Array has_weight = total > 0;
  if (levels.skips_nan) has_weight = has_weight | (count_numbers(values) == 0);
  const Array cdf = running / require(has_weight & (total < inf),
                                      "weights must be finite, and not all zero", total);

  // A binary search in every column at once, for the first row that has weight and reaches q.
  const Array p = probabilities(levels, n);
  const DType dtype = p.dtype().itemsize() < cdf.dtype().itemsize() ? p.dtype() : cdf.dtype();
  const Array target = prim::insert_axis(prim::cast(p, dtype), p.ndim()).to(x.device());
  Array row = prim::constant(0, int64, x.device());
  for (auto stride = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(n))); stride > 0;
       stride /= 2) {
    const Array reached = prim::cast(pick(cdf, prim::map(kMinimum, row + stride, n) - 1), dtype);
    row = prim::select((reached < target) | (reached == 0), row + stride, row);
  }
  const Array result = pick(values, pick(order, row));
  return from_columns(levels.skips_nan ? result : spread_nan(pick(values, order(-1)), result), x,
                      axes, keepdims);
}

}  // namespace weft::detail

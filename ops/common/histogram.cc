#include "weft/ops/common/histogram.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/common/require.h"
#include "weft/ops/common/statistics.h"

namespace weft::detail {
namespace {

using enum ScalarOp;

Array all_of(const Array& conditions) { return prim::reduce(Reduction::kProd, conditions, {0}); }
Array lower_edges(const Array& edges) { return edges(slice(none, -1)); }
Array upper_edges(const Array& edges) { return edges(slice(1, none)); }

// The outermost edges of equal bins for a vector, in the dtype that NumPy steps between them in.
struct Interval {
  Interval(const Array& values, const BinRange& range) {
    if (range.bounds() || values.size() == 0) {
      const auto [low, high] = range.bounds().value_or(BinRange::Bounds{0, 1});
      if (!(std::isfinite(low) && std::isfinite(high) && low <= high)) {
        throw ValueError(message("range must be finite and ascend, got [{}, {}]", low, high));
      }
      first = prim::constant(low, wide_float(), values.device());
      last = prim::constant(high, wide_float(), values.device());
    } else {
      const DType dtype = is_float(values.dtype()) ? values.dtype() : wide_float();
      first = prim::cast_exactly(prim::reduce(Reduction::kMin, values, {0}), dtype);
      last = prim::cast_exactly(prim::reduce(Reduction::kMax, values, {0}), dtype);
      first = require((first > -inf) & (last < inf), "the range of the data is not finite", first);
    }
    const Array margin = prim::cast(first == last, first.dtype()) / 2;
    first = first - margin;
    last = last + margin;
  }

  Array divide(int64_t count, DType dtype) const {
    if (count < 1) throw ValueError(message("the number of bins must be positive, got {}", count));
    const Array index = prim::iota(checked_add(count, 1), first.device());
    const Array unit = span_divisor(first, last);
    const Array step = (last / unit - first / unit) / count;
    const Array even = (prim::cast(index, first.dtype()) * step + first / unit) * unit;
    return prim::cast(prim::select(index == count, last, even), dtype);
  }

  Array first;
  Array last;
};

// The rules give a width of bin for two or more values, which are floats and not all equal. They
// round where NumPy's do, since a count is often within one rounding of an integer.
class WidthRules {
 public:
  using Rule = Array (WidthRules::*)() const;

  static Rule named(std::string_view name) {
    static constexpr std::pair<std::string_view, Rule> kRules[] = {
        {"auto", &WidthRules::automatic},  {"fd", &WidthRules::freedman_diaconis},
        {"doane", &WidthRules::doane},     {"scott", &WidthRules::scott},
        {"stone", &WidthRules::stone},     {"rice", &WidthRules::rice},
        {"sturges", &WidthRules::sturges}, {"sqrt", &WidthRules::square_root}};
    for (const auto& [known, rule] : kRules) {
      if (known == name) return rule;
    }
    throw ValueError(message(
        "a rule for bins is auto, fd, doane, scott, stone, rice, sturges or sqrt, got {:?}", name));
  }

  WidthRules(Array values, Interval interval)
      : values_(std::move(values)),
        interval_(std::move(interval)),
        count_(static_cast<double>(values_.size())),
        spread_(prim::reduce(Reduction::kMax, values_, {0}) -
                prim::reduce(Reduction::kMin, values_, {0})) {}

  bool has_spread() const { return static_cast<bool>(spread_ > 0); }

 private:
  Array wide_spread() const { return prim::cast(spread_, wide_float()); }
  Array deviation() const { return deviation_along(values_, {0}); }

  Array square_root() const { return wide_spread() / std::sqrt(count_); }
  Array sturges() const { return wide_spread() / (std::log2(count_) + 1); }
  Array rice() const { return spread_ / (2 * std::pow(count_, 1.0 / 3)); }
  Array scott() const { return std::pow(24 * std::sqrt(pi) / count_, 1.0 / 3) * deviation(); }

  Array freedman_diaconis() const {
    const Array quartiles = quantile_along(values_, {.q = {0.25, 0.75}}, {0});
    return 2 * (quartiles(1) - quartiles(0)) * std::pow(count_, -1.0 / 3);
  }

  Array automatic() const {
    return prim::map(kMinimum, prim::map(kMaximum, freedman_diaconis(), square_root() / 2),
                     sturges());
  }

  Array doane() const {
    const Array z = (values_ - mean_along(values_, {0})) / deviation();
    const Array skew = prim::cast(prim::map(kAbsolute, mean_along(z * z * z, {0})), wide_float());
    const double noise = std::sqrt(6 * (count_ - 2) / ((count_ + 1) * (count_ + 3)));
    const Array width = spread_ / (1 + std::log2(count_) + prim::map(kLog2, 1 + skew / noise));
    return prim::select(width == width, width, 0);
  }

  // The width with the least leave-one-out error. One sort serves every candidate.
  Array stone() const {
    const Array sorted = prim::sort(values_, 0);
    const int64_t most = std::max<int64_t>(100, static_cast<int64_t>(std::sqrt(count_)));
    std::pair<double, int64_t> best = {inf, 1};
    for (int64_t bins = 1; bins <= most; ++bins) {
      const Array starts = lower_edges(interval_.divide(bins, values_.dtype()));
      const Array parts[] = {prim::search_sorted(sorted, starts, false),
                             array({sorted.size()}, int64).to(sorted.device())};
      const Array ranks = prim::concatenate(parts, 0);
      const Array shares =
          prim::cast(upper_edges(ranks) - lower_edges(ranks), wide_float()) / count_;
      const Array squares = prim::reduce(Reduction::kSum, shares * shares, {0});
      const Array error = (2 - (count_ + 1) * squares) / (spread_ / bins);
      best = std::min(best, {error.item<double>(), bins});
    }
    return spread_ / best.second;
  }

  Array values_;
  Interval interval_;
  double count_;
  Array spread_;
};

int64_t count_by_rule(WidthRules::Rule rule, const Array& given, const BinRange& range) {
  const Interval interval(given, range);
  const bool is_whole = !is_float(given.dtype());
  Array values = is_whole ? widen_exactly(given) : given;
  if (range.bounds()) {
    const auto [low, high] = *range.bounds();
    values = prim::compress(values, (values >= low) & (values <= high));
  }
  if (values.size() < 2) return 1;
  const WidthRules rules(values, interval);
  if (!rules.has_spread()) return 1;
  const Array width = (rules.*rule)();
  if (width == 0) return 1;
  const Array usable = is_whole ? prim::map(kMaximum, width, 1) : width;
  const double count = std::ceil(((interval.last - interval.first) / usable).item<double>());
  if (!(count < 0x1p63)) throw ValueError(message("the rule asks for {} bins", count));
  return static_cast<int64_t>(count);
}

void check_weights(const Array& a, const OptionalArray& weights) {
  if (!weights.has_value()) return;
  const Shape shape = prim::shape_of(weights);
  if (shape != a.shape()) {
    throw ShapeError(message("weights must have shape {}, got {}", a.shape(), shape));
  }
}

// For each value, its bin counted from one, or zero if it is in none.
Array bin_numbers(const Array& points, const Array& edges) {
  const bool is_mixed = is_float(edges.dtype()) && !is_float(points.dtype());
  const Array values = is_mixed ? widen_exactly(points) : points;
  return prim::select(values <= edges(-1), prim::search_sorted(lower_edges(edges), values, true),
                      0);
}

// The weight of points [first, last) in each of the `size` cells of a grid. Many points are taken
// half at a time, so that their cell numbers need no more memory than the grid or a cache.
Array cell_totals(std::span<const Array> coordinates, std::span<const Edges> edges,
                  const Array& weights, int64_t size, int64_t first, int64_t last) {
  constexpr int64_t kMostPoints = 1 << 17;
  if (last - first > kMostPoints && (last - first) / 4 > size) {
    const int64_t middle = std::midpoint(first, last);
    const Array front = cell_totals(coordinates, edges, weights, size, first, middle);
    return front + cell_totals(coordinates, edges, weights, size, middle, last);
  }
  const auto part = [&](const Array& v) { return v.ndim() == 0 ? v : v(slice(first, last)); };
  Array cell = bin_numbers(part(coordinates[0]), edges[0].exact);
  for (size_t axis = 1; axis < edges.size(); ++axis) {
    const Array& along_axis = edges[axis].exact;
    cell = cell * along_axis.size() + bin_numbers(part(coordinates[axis]), along_axis);
  }
  return tally(cell, part(weights), size);
}

}  // namespace

const Array* find_array(const Bins& bins, ArrayTest test) {
  return bins.rule() ? nullptr : find_array(static_cast<const ArrayLike&>(bins), test);
}

void add_attribute(CallRecord& call, const char* name, const Bins& bins) {
  if (bins.rule()) return add_text(call, name, *bins.rule());
  add_attribute(call, name, static_cast<const ArrayLike&>(bins));
}

void add_attribute(CallRecord& call, const char* name, const BinRange& range) {
  const auto& bounds = range.bounds();
  if (!bounds) return add_text(call, name, none);
  add_attribute(call, name, ArrayLike{bounds->low, bounds->high});
}

Array distinct(const Array& edges) {
  return require(all_of(~(lower_edges(edges) >= upper_edges(edges))),
                 "too many bins: the dtype cannot tell their edges apart", edges);
}

Edges bin_edges(const Array& a, const Bins& bins, const BinRange& range,
                const OptionalArray& weights) {
  const Array values = prim::ravel(a);
  check_weights(a, weights);
  if (bins.rule() && weights.has_value()) throw DTypeError("a rule for bins cannot take weights");
  const ArrayLike chosen =
      bins.rule() ? count_by_rule(WidthRules::named(*bins.rule()), prim::widen_half(values), range)
                  : ArrayLike(bins);
  Promotion promotion = prim::promotion_of(a).at_least_float();
  if (weights.has_value() && !is_float(a.dtype())) {
    prim::include(promotion, weights).at_least_default_float();
  }
  const auto [edges, dtype] = bin_edges(values, chosen, range, promotion.result());
  if (!prim::shape_of(chosen).empty()) return {edges, dtype};
  return {distinct(edges), dtype};
}

Edges bin_edges(const Array& a, const ArrayLike& bins, const BinRange& range, DType dtype) {
  for (const DType each : {a.dtype(), prim::dtype_of(bins)}) {
    if (is_complex(each)) refuse_opaque(each);
  }
  const auto to_count_by = [&](DType floats) {
    return is_float(a.dtype()) ? floats : wide_float();
  };
  const bool are_listed_floats = bins.if_list() != nullptr && is_float(prim::dtype_of(bins));
  const DType of_floats = are_listed_floats && dtype != float64
                              ? prim::promotion_of(bins).add(a.dtype()).result()
                              : dtype;
  const Array given = prim::as_array(bins, to_count_by(of_floats));
  if (given.ndim() == 0) {
    if (is_float(given.dtype())) throw DTypeError("the number of bins must be an integer");
    const int64_t count =
        bins.if_scalar() != nullptr ? bins.if_scalar()->as<int64_t>() : given.item<int64_t>();
    return {Interval(a, range).divide(count, to_count_by(dtype)), dtype};
  }
  if (given.ndim() > 1 || given.size() == 0) {
    throw ShapeError(message("edges must be a vector, not empty, got shape {}", given.shape()));
  }
  return {require(all_of(~(lower_edges(given) > upper_edges(given))), "edges must ascend", given),
          are_listed_floats ? of_floats : given.dtype()};
}

Array Sample::round(const Array& result) const {
  return is_widened && result.dtype() == float64 ? prim::cast(result, float32) : result;
}

Sample sample_of(const ArrayLike& a, const Bins& bins, const OptionalArray& weights) {
  Promotion promotion = prim::promotion_of_arrays({a});
  if (!bins.rule()) prim::include(promotion, bins);
  if (weights.has_value()) prim::include(promotion, weights);
  const DType dtype = promote(prim::dtype_of(a), promotion.result());
  if (a.if_list() == nullptr || dtype != float32) return {prim::as_array(a, dtype), false};
  const Array values = prim::CommonType(promotion).typed(a);
  return {values, values.dtype() == float64};
}

Array weights_for(const Array& a, const OptionalArray& weights, DType dtype) {
  check_weights(a, weights);
  return weights.has_value() ? prim::ravel(weights.array(dtype))
                             : prim::constant(1, dtype, a.device());
}

Array tally(const Array& index, const Array& weights, int64_t size) {
  const Array zero = prim::constant(false, weights.dtype(), index.device());
  Array totals = prim::copy(prim::broadcast(zero, {size}));
  prim::scatter(totals, std::span(&index, 1), 0, weights, Combine::kAdd);
  return totals;
}

Array bin_totals(std::span<const Array> coordinates, std::span<const Edges> edges,
                 const Array& weights) {
  // The grid has one more cell at the start of each axis, for the points that lie outside.
  Shape grid;
  Shape inside;
  for (const Edges& along_axis : edges) {
    grid.push_back(along_axis.exact.size());
    inside.push_back(along_axis.exact.size() - 1);
  }
  const int64_t size = checked_size(grid, weights.dtype().itemsize());
  const Array terms = prim::widen_terms(weights);
  const Array totals = cell_totals(coordinates, edges, terms, size, 0, coordinates[0].size());
  const Dims ones(grid.size(), 1);
  return prim::narrow_checked(prim::subarray(prim::reshape(totals, grid), {ones, ones}, inside),
                              weights.dtype());
}

}  // namespace weft::detail

#include "weft/ops/math/histogram.h"

#include <algorithm>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

using detail::Edges;
using detail::message;
using enum detail::Reduction;
namespace prim = detail::prim;

namespace {

// The default float, unless one of the operands is wider.
DType result_float(detail::Promotion promotion, const OptionalArray& weights) {
  if (weights.has_value()) prim::include(promotion, weights);
  return promotion.at_least_default_float().result();
}

// What to add `weights` up in, for a result of `dtype`.
DType summing_dtype(const OptionalArray& weights, DType dtype) {
  if (!weights.has_value()) return int64;
  if (!prim::promotion_of(weights).is_rounded_by(dtype)) return dtype;
  const bool lacks_float64 = detail::wide_float() != float64;
  return lacks_float64 && !detail::is_float(prim::dtype_of(weights)) ? int64 : detail::wide_float();
}

// `counts` over the volume of each cell and over their total.
Array density(const Array& counts, std::span<const Edges> edges, DType dtype) {
  const Array total = prim::reduce(kSum, detail::widen(prim::ravel(counts)), {0});
  Array result = detail::widen(counts) / total;
  for (int axis = 0; axis < counts.ndim(); ++axis) {
    Shape column = {counts.shape(axis)};
    column.resize(counts.ndim() - axis, 1);
    const Array& along_axis = edges[axis].exact;
    const Array widths =
        prim::wide_difference(along_axis(slice(1, none)), along_axis(slice(none, -1)));
    result = result / prim::reshape(widths, column);
  }
  return prim::cast(result, dtype);
}

bool has_axes(const ArrayLike& x) { return !prim::shape_of(x).empty(); }

bool lists_vectors(const PerAxis& x) {
  return x.if_list() != nullptr && x.size() > 0 && has_axes(x[0]);
}

// Adds the vectors of a list, and not its counts.
void include_vectors(detail::Promotion& promotion, const PerAxis& x) {
  if (x.if_list() == nullptr) return;
  for (const ArrayLike& item : *x.if_list()) {
    if (has_axes(item)) prim::include(promotion, item);
  }
}

// A vector for each coordinate of the points. Floats that have no dtype yet take at least `floats`.
std::vector<Array> coordinates_of(const PerAxis& sample, DType floats) {
  const auto typed = [&](const ArrayLike& x) {
    return prim::as_array(x, detail::promote(prim::dtype_of(x), floats));
  };
  std::vector<Array> coordinates;
  if (lists_vectors(sample)) {
    for (const ArrayLike& x : *sample.if_list()) coordinates.push_back(typed(x));
  } else {
    const Array columns = array(typed(sample).T(), {.ndmin = 2});
    for (int64_t i = 0; i < columns.shape(0) && i <= detail::kMaxRank; ++i) {
      coordinates.push_back(columns(i));
    }
  }
  if (coordinates.empty() || std::ssize(coordinates) > detail::kMaxRank) {
    throw ShapeError(message("points need from 1 to {} coordinates", detail::kMaxRank));
  }
  for (const Array& x : coordinates) {
    if (x.ndim() != 1 || x.shape() != coordinates[0].shape()) {
      throw ShapeError(message("coordinates must be vectors of one length, got shapes {} and {}",
                               coordinates[0].shape(), x.shape()));
    }
  }
  return coordinates;
}

std::vector<Edges> grid_edges(std::span<const Array> coordinates, const PerAxis& bins,
                              const BinRanges& range, DType floats) {
  const int64_t count = std::ssize(coordinates);
  const std::vector<BinRange> ranges =
      range.ranges().value_or(std::vector<BinRange>(coordinates.size(), none));
  if (std::ssize(ranges) != count || (!bins.is_scalar() && bins.size() != count)) {
    throw ValueError(message("bins and range need an entry for each of {} coordinates", count));
  }
  const detail::Promotion common = prim::promotion_of_arrays(coordinates);
  std::vector<Edges> edges;
  edges.reserve(coordinates.size());
  for (int64_t axis = 0; axis < count; ++axis) {
    const Array& given = coordinates[axis];
    const Array x = detail::is_float(given.dtype()) ? prim::cast(given, common.result()) : given;
    const bool spans_data =
        detail::is_float(common.result()) && x.size() > 0 && !ranges[axis].bounds();
    edges.push_back(detail::bin_edges(x, bins.is_scalar() ? ArrayLike(bins) : bins[axis],
                                      ranges[axis], spans_data ? common.result() : floats));
  }
  return edges;
}

}  // namespace

static void add_attribute(detail::CallRecord& call, const char* name, const BinRanges& given) {
  if (!given.ranges()) return add_text(call, name, none);
  std::vector<std::string> texts;
  for (const BinRange& range : *given.ranges()) {
    const auto& bounds = range.bounds();
    texts.push_back(bounds ? message("({}, {})", bounds->low, bounds->high) : "none");
  }
  add_attribute(call, name, texts);
}

Array bincount(const ArrayLike& x, const BincountOptions& options) {
  const auto scope = scope_of::bincount(x, options);
  const Array values = x.array();
  if (values.ndim() != 1)
    throw ShapeError(message("expected a vector, got shape {}", values.shape()));
  if (detail::is_float(values.dtype()) && (values.size() > 0 || x.if_list() == nullptr)) {
    throw DTypeError(message("can only count integers, got {}", values.dtype()));
  }
  if (options.minlength < 0) {
    throw ValueError(message("minlength must not be negative, got {}", options.minlength.value));
  }
  if (values.size() == 0) return zeros(options.minlength, int64).to(values.device());
  const auto smallest = prim::reduce(kMin, values, {0}).item<int64_t>();
  const auto largest = prim::reduce(kMax, values, {0}).item<int64_t>();
  if (std::min(smallest, largest) < 0) {
    throw ValueError(
        message("values must be from 0 to 2^63 - 1, got {}", std::min(smallest, largest)));
  }
  const int64_t length = std::max<int64_t>(options.minlength, detail::checked_add(largest, 1));
  const DType dtype = options.weights.has_value() ? result_float({}, options.weights) : int64;
  if (detail::is_complex(dtype)) detail::refuse_opaque(dtype);
  const Array weights =
      detail::weights_for(values, options.weights, summing_dtype(options.weights, dtype));
  return prim::cast(detail::tally(values, weights, length), dtype);
}

template <>
Histogram histogram(const ArrayLike& a, const Bins& bins, const HistogramOptions& options) {
  const auto scope = scope_of::histogram(a, bins, options);
  const detail::Sample sample = detail::sample_of(a, bins, options.weights);
  const Array& values = sample.values;
  const Edges edges[] = {detail::bin_edges(values, bins, options.range, options.weights)};
  const Array coordinates[] = {prim::ravel(values)};
  const bool has_edges = !bins.rule() && has_axes(bins);
  const DType floats = result_float(
      has_edges ? prim::promotion_of(values, bins) : prim::promotion_of(values), options.weights);
  DType dtype = options.weights.has_value() ? prim::dtype_of(options.weights) : int64;
  if (options.weights.if_list() != nullptr && detail::is_float(dtype)) dtype = floats;
  if (dtype == bool_ && has_edges) {
    throw DTypeError("weights cannot be bool when the edges are given");
  }
  const Array weights = detail::weights_for(values, options.weights, dtype);
  if (!options.density.value_or(false)) {
    return {sample.round(detail::bin_totals(coordinates, edges, weights)),
            sample.round(edges[0].rounded())};
  }
  // The totals need not fit the dtype of the weights.
  const Array counts = detail::bin_totals(
      coordinates, edges, options.weights.has_value() ? detail::widen(weights) : weights);
  return {sample.round(density(counts, edges, floats)), sample.round(edges[0].rounded())};
}

template <>
Histogram2d histogram2d(const ArrayLike& x, const ArrayLike& y, const PerAxis& bins,
                        const HistogramddOptions& options) {
  const auto scope = scope_of::histogram2d(x, y, bins, options);
  const bool shares_edges = !bins.is_scalar() && bins.size() > 2;
  const auto [hist, edges] = histogramdd({has_axes(x) ? x : ArrayLike(array(x, {.ndmin = 1})), y},
                                         shares_edges ? PerAxis{bins, bins} : bins, options);
  return {hist, edges[0], edges[1]};
}

template <>
Histogramdd histogramdd(const PerAxis& sample, const PerAxis& bins,
                        const HistogramddOptions& options) {
  const auto scope = scope_of::histogramdd(sample, bins, options);
  detail::Promotion promotion;
  if (!lists_vectors(sample)) prim::include(promotion, sample);
  include_vectors(promotion, sample);
  include_vectors(promotion, bins);
  const DType dtype = result_float(promotion, options.weights);
  // Listed floats are binned by all their digits, unless there is a float array to follow.
  if (options.weights.has_value()) prim::include(promotion, options.weights);
  const bool keeps_digits = !promotion.has_float_array() && promotion.is_rounded_by(dtype);
  const std::vector<Array> coordinates =
      coordinates_of(sample, keeps_digits ? detail::wide_float() : dtype);
  const bool is_widened =
      keeps_digits && std::ranges::count(coordinates, float64, &Array::dtype) > 0;
  std::vector<Edges> edges =
      grid_edges(coordinates, bins, options.range, is_widened ? float64 : dtype);
  for (Edges& along_axis : edges) {
    if (is_widened && along_axis.dtype == float64) along_axis.dtype = dtype;
  }
  // Counting in integers stays exact where a float32 would stop growing.
  const Array weights =
      detail::weights_for(coordinates[0], options.weights, summing_dtype(options.weights, dtype));
  const Array counts = prim::cast(detail::bin_totals(coordinates, edges, weights), dtype);
  Histogramdd result = {options.density.value_or(false) ? density(counts, edges, dtype) : counts,
                        {}};
  for (const Edges& along_axis : edges) result.edges.push_back(along_axis.rounded());
  return result;
}

}  // namespace weft

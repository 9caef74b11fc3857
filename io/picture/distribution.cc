#include "weft/io/picture/distribution.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "weft/array/prim.h"
#include "weft/array/prim/snapshot.h"
#include "weft/io/display.h"
#include "weft/io/statistics.h"
#include "weft/io/summary_line.h"
#include "weft/ops/logic/classify.h"
#include "weft/ops/math/histogram.h"
#include "weft/ops/math/piecewise.h"

namespace weft::detail::picture {
namespace {

constexpr Real kMargin = 0.02L;

Interval range_of(const Statistics& statistics) {
  return {statistics.min.as<double>(), statistics.max.as<double>()};
}

// The distance from `point` to the farther end of `range`.
Real reach(Real point, const Interval& range) {
  return std::max(point - range.low, range.high - point);
}

// At most `most` of a vector's values, drawn with replacement; all of them if `most` is zero.
Array sample_of(const Array& values, int64_t most, uint64_t seed) {
  if (most == 0 || values.size() <= most) return values;
  std::mt19937_64 random(seed);
  std::vector<int64_t> indices(most);
  for (int64_t& index : indices) index = static_cast<int64_t>(random() % values.size());
  return values(array(indices));
}

std::string title_prefix(const Statistics& sample, bool plt0, const Display& display) {
  const std::string moments =
      message(" (μ={}, σ={})", summary_number(sample.mean, float64, display),
              summary_number(sample.deviation, float64, display));
  return message("{} {}samples{} of ", sample.finite_count, plt0 ? "" : "non-zero ",
                 sample.finite_count >= 2 ? moments : "");
}

Interval axis_for(std::string_view center, const Interval& range, const Statistics& sample) {
  Interval axis = range;
  if (center == "zero" || range.width() == 0 || sample.finite_count == 0) {
    const Real radius = std::max<Real>(reach(0, range), 1);
    axis = {-radius, radius};
  } else if (center == "mean") {
    const Real radius = reach(sample.mean, range);
    axis = {sample.mean - radius, sample.mean + radius};
  }
  axis.low -= kMargin * axis.width();
  axis.high += kMargin * axis.width();
  return axis;
}

// The bin of each value, of `bins` that split `span`. Unlike `histogram`, this takes a span that
// overflows, or one that has fewer doubles in it than bins.
Array bins_of(const Array& sample, const Interval& span, int64_t bins) {
  if (span.width() == 0) return full(sample.size(), bins / 2);
  const double unit = std::ldexp(1.0, std::ilogb(reach(0, span)));
  const Array offsets = sample.astype(float64) / unit - static_cast<double>(span.low / unit);
  const Array positions = offsets * bins / static_cast<double>(span.width() / unit);
  return minimum(positions.astype(int32), bins - 1);
}

void add_bars(Distribution& result, const Array& sample, const Interval& span) {
  const int64_t across_axis = std::min<int64_t>(100, sample.size() / 50);
  const int64_t bins = std::max<int64_t>(
      10, std::llround(std::ceil(across_axis * span.width() / result.axis.width())));
  const bool is_point = span.width() == 0;
  result.first_edge = is_point ? span.low - 0.5L : span.low;
  result.bin_width = (is_point ? 1 : span.width()) / bins;
  const Array counts = bincount(bins_of(sample, span, bins), {.minlength = bins});
  for (const int64_t count : counts.to_vector<int64_t>()) {
    result.densities.push_back(count / (sample.size() * result.bin_width));
  }
}

std::string sigma_label(Real multiple) {
  if (multiple == 0) return std::string(kMeanLabel);
  if (std::abs(multiple) == 1) return multiple > 0 ? "+σ" : "-σ";
  return message("{:+g}σ", multiple);
}

std::vector<Mark> sigmas_of(const Distribution::Normal& normal, const Interval& range,
                            const Interval& axis) {
  const Real farthest = std::floor(reach(normal.mean, range) / normal.deviation);
  Real step = farthest > 20 ? 10 : 1;
  // An outlier that the sample missed can be any number of deviations away.
  while (farthest / step > 1000) step *= 10;
  const int steps = static_cast<int>(farthest / step);
  std::vector<Mark> marks;
  for (int i = -steps; i <= steps; ++i) {
    const Real at = normal.mean + i * step * normal.deviation;
    if (axis.low < at && at < axis.high) marks.push_back({at, sigma_label(i * step)});
  }
  return marks;
}

}  // namespace

Distribution distribution_of(const Array& array, std::string_view center, int64_t max_s,
                             bool plt0) {
  if (center != "zero" && center != "mean" && center != "range") {
    throw ValueError(message(R"(center must be "zero", "mean" or "range", got {:?})", center));
  }
  if (max_s < 0) throw ValueError(message("max_s must not be negative, got {}", max_s));
  // Also if it is empty: the title must not hold the names of a record's fields.
  if (is_opaque(array.dtype())) refuse_opaque(array.dtype());
  Display display = get_display();
  display.color = false;
  display.auto_realize = true;
  Distribution result = {.title = summary_line(array, display)};
  if (array.size() == 0) return result;

  // Only the title, which names the device, may depend on it.
  const Array host = snapshot(array).to(Device::cpu());
  const Statistics whole = statistics_of(host);
  Array values = prim::ravel(host);
  if (whole.finite_count < values.size()) values = values(isfinite(values));
  if (!plt0) values = values(values != 0);
  values = sample_of(values, max_s, display.plt_seed);
  const Statistics sample = values.size() > 0 ? statistics_of(values) : Statistics();
  if (values.size() != array.size()) result.title.insert(0, title_prefix(sample, plt0, display));
  if (whole.finite_count == 0) return result;

  const Interval range = range_of(whole);
  result.axis = axis_for(center, range, sample);
  result.extremes = {{range.low, "min=" + summary_number(whole.min, array.dtype(), display)},
                     {range.high, "max=" + summary_number(whole.max, array.dtype(), display)}};
  if (values.size() > 0) add_bars(result, values, range_of(sample));
  if (sample.deviation > 0 && std::isfinite(sample.deviation)) {
    result.normal = {sample.mean, sample.deviation};
    result.sigmas = sigmas_of(*result.normal, range, result.axis);
  }
  return result;
}

}  // namespace weft::detail::picture

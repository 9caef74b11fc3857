#include "weft/ops/generation/pad.h"

#include <algorithm>
#include <array>
#include <vector>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/statistics.h"
#include "weft/ops/generation/generated/scopes.h"
#include "weft/ops/generation/spacing.h"

namespace weft {

using detail::message;
namespace prim = detail::prim;

namespace {

// A number for the side before the array, and one for the side after it.
using Pair = std::array<int64_t, 2>;

std::vector<Pair> read_pairs(const Array& counts, int ndim, std::string_view name) {
  for (const int64_t count : counts.to_vector<int64_t>()) {
    if (count < 0) throw ValueError(message("{} must not be negative, got {}", name, count));
  }
  const std::vector<int64_t> flat = prim::broadcast(counts, {ndim, 2}).to_vector<int64_t>();
  std::vector<Pair> pairs;
  for (size_t i = 0; i < flat.size(); i += 2) pairs.push_back({flat[i], flat[i + 1]});
  return pairs;
}

// One axis to be padded.
struct Job {
  int64_t extent() const { return x.shape(axis); }
  Array head(const Array& of, int64_t count) const { return prim::slice_axis(of, axis, 0, count); }

  // This axis's pair of the values that an option gives, or of zeros.
  Array values(const OptionalArray& option, DType dtype) const {
    const Array given =
        detail::array_beside(x, option.has_value() ? option : OptionalArray(0), dtype);
    return prim::broadcast(given, {x.ndim(), 2})(axis);
  }

  // `x` between two margins. Both are made as if they came first: `margin(inward, side)` gets `x`
  // running away from that side, and returns what broadcasts to the elements in front of it.
  template <class Margin>
  Array extend(Margin margin) const {
    const auto make = [&](const Array& inward, int side) {
      Shape shape = x.shape();
      shape[axis] = widths[side];
      return prim::broadcast(prim::cast(margin(inward, side), x.dtype()), shape);
    };
    const Array parts[] = {make(x, 0), x, prim::flip_axis(make(prim::flip_axis(x, axis), 1), axis)};
    return prim::concatenate(parts, axis);
  }

  // Pads with copies of what there is, a whole number of periods at a time, so that the array
  // doubles in each round. `margin(inward, width, reach)` may use the first `reach` elements.
  template <class Margin>
  Array extend_periodically(int64_t period, Margin margin) const {
    const int64_t spare = extent() - period;
    Array padded = x;
    for (Pair left = widths; left != Pair{};) {
      const int64_t reach = (padded.shape(axis) - spare) / period * period;
      const Pair now = {std::min(left[0], reach), std::min(left[1], reach)};
      padded = Job{padded, axis, now, options}.extend(
          [&](const Array& inward, int side) { return margin(inward, now[side], reach); });
      left = {left[0] - now[0], left[1] - now[1]};
    }
    return padded;
  }

  Array x;
  int axis;
  Pair widths;
  const PadOptions& options;
};

Array pad_constant(const Job& job) {
  const OptionalArray& given = job.options.constant_values;
  // As in NumPy, an integer wraps into an unsigned dtype, but must fit a signed one.
  const bool wraps = given.has_value() && detail::is_unsigned(job.x.dtype()) &&
                     detail::is_integer(given.array().dtype());
  const Array values = job.values(given, wraps ? given.array().dtype() : job.x.dtype());
  return job.extend([&](const Array&, int side) { return values(side); });
}

Array pad_edge(const Job& job) {
  return job.extend([&](const Array& inward, int) { return job.head(inward, 1); });
}

Array pad_linear_ramp(const Job& job) {
  const Array ends = job.values(job.options.end_values, prim::widest_float(job.x.device()));
  return job.extend([&](const Array& inward, int side) {
    return linspace(ends(side), prim::drop_axes(job.head(inward, 1), {job.axis}), job.widths[side],
                    job.x.dtype(), {.endpoint = false, .axis = job.axis});
  });
}

Array pad_wrap(const Job& job) {
  return job.extend_periodically(job.extent(),
                                 [&](const Array& inward, int64_t width, int64_t reach) {
                                   return prim::slice_axis(inward, job.axis, reach - width, reach);
                                 });
}

// `2 * pivot - x`. The pivot may be too large to double.
Array reflected(const Array& x, const Array& pivot) {
  if (!detail::is_float(x.dtype())) return x.dtype() == bool_ ? 2 * pivot - x : pivot - x + pivot;
  const Array twice = 2 * pivot;
  const Array overflows = (prim::map(detail::ScalarOp::kAbsolute, twice) == inf) & (twice != pivot);
  return prim::select(overflows, 2 * (pivot - x / 2), twice - x);
}

// The mirror image leaves out `kSkipped` elements at the edge.
template <int kSkipped>
Array pad_mirror(const Job& job) {
  if (job.extent() == 1) return pad_edge(job);
  return job.extend_periodically(
      job.extent() - kSkipped, [&](const Array& inward, int64_t width, int64_t) {
        const Array image = prim::flip_axis(
            prim::slice_axis(inward, job.axis, kSkipped, kSkipped + width), job.axis);
        return job.options.reflect_type == "odd" ? reflected(image, job.head(inward, 1)) : image;
      });
}

template <Array (*kStatistic)(const Array& x, int axis)>
Array pad_statistic(const Job& job) {
  Pair lengths = {job.extent(), job.extent()};
  if (job.options.stat_length.has_value()) {
    const Array given =
        prim::map(detail::ScalarOp::kRint, detail::host_argument(job.options.stat_length, float64));
    lengths = read_pairs(prim::map(detail::ScalarOp::kMinimum, given, job.extent()), job.x.ndim(),
                         "stat_length")[job.axis];
  }
  if (lengths == Pair{job.extent(), job.extent()}) {
    return job.extend([value = kStatistic(job.x, job.axis)](const Array&, int) { return value; });
  }
  return job.extend([&](const Array& inward, int side) {
    return kStatistic(job.head(inward, lengths[side]), job.axis);
  });
}

template <detail::Reduction kReduction>
Array extreme(const Array& x, int axis) {
  return prim::reduce(kReduction, x, {axis}, /*keepdims=*/true);
}

// Integers are averaged in float64, which the result needs whatever the precision, and rounded.
template <bool kMedian>
Array average(const Array& x, int axis) {
  if (detail::is_integer(x.dtype())) {
    return prim::map(detail::ScalarOp::kRint, average<kMedian>(prim::cast(x, float64), axis));
  }
  return kMedian ? detail::median_along(x, {axis}, /*keepdims=*/true)
                 : detail::mean_along(x, {axis}, {.keepdims = true});
}

struct PadMode {
  std::string_view name;
  Array (*pad)(const Job&);
  std::string_view option;  // The one that it takes, if any.
};

constexpr PadMode kModes[] = {
    {"constant", pad_constant, "constant_values"},
    {"empty", pad_constant, ""},
    {"edge", pad_edge, ""},
    {"linear_ramp", pad_linear_ramp, "end_values"},
    {"reflect", pad_mirror<1>, "reflect_type"},
    {"symmetric", pad_mirror<0>, "reflect_type"},
    {"wrap", pad_wrap, ""},
    {"maximum", pad_statistic<extreme<detail::Reduction::kMax>>, "stat_length"},
    {"minimum", pad_statistic<extreme<detail::Reduction::kMin>>, "stat_length"},
    {"mean", pad_statistic<average<false>>, "stat_length"},
    {"median", pad_statistic<average<true>>, "stat_length"},
};

const PadMode& find_mode(std::string_view name, const PadOptions& options) {
  const PadMode* mode = std::ranges::find(kModes, name, &PadMode::name);
  if (mode == std::end(kModes)) throw ValueError(message("mode '{}' is not supported", name));
  const auto check = [&](std::string_view option, bool given) {
    if (given && option != mode->option) {
      throw ValueError(message("mode '{}' does not take {}", name, option));
    }
  };
  check("stat_length", options.stat_length.has_value());
  check("constant_values", options.constant_values.has_value());
  check("end_values", options.end_values.has_value());
  check("reflect_type", options.reflect_type.has_value());
  if (const std::string_view type = options.reflect_type.value_or("even");
      type != "even" && type != "odd") {
    throw ValueError(message("reflect_type must be 'even' or 'odd', got '{}'", type));
  }
  return *mode;
}

}  // namespace

template <>
Array pad(const ArrayLike& array, const ArrayLike& pad_width, std::string_view mode,
          const PadOptions& options) {
  const auto scope = scope_of::pad(array, pad_width, mode, options);
  Array padded = array.array();
  const Array counts = detail::host_argument(pad_width);
  if (!detail::is_integer(counts.dtype())) {
    throw DTypeError(message("pad_width must be integers, got {}", counts.dtype()));
  }
  const std::vector<Pair> widths = read_pairs(counts, padded.ndim(), "pad_width");
  const PadMode& method = find_mode(mode, options);
  Shape shape = padded.shape();
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 0 && widths[axis] != Pair{} && method.pad != pad_constant) {
      throw ValueError(message("mode '{}' cannot extend the empty axis {}", mode, axis));
    }
    for (const int64_t width : widths[axis]) shape[axis] = detail::checked_add(shape[axis], width);
  }
  if (detail::checked_size(shape, padded.dtype().itemsize()) == 0) {
    return prim::reshape(padded, shape);
  }
  for (int axis = 0; axis < shape.size(); ++axis) {
    padded = method.pad({padded, axis, widths[axis], options});
  }
  return prim::detach(padded);
}

}  // namespace weft

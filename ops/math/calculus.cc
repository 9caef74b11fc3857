#include "weft/ops/math/calculus.h"

#include <algorithm>
#include <cmath>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

using detail::message;
using detail::widen;
using detail::widen_exactly;
using enum detail::ScalarOp;
namespace prim = detail::prim;

namespace {

// `x` along `axis` without its `first` and its `last` elements; nothing, if it is too short.
Array trim(const Array& x, int axis, int64_t first, int64_t last) {
  const int64_t length = x.shape(axis) - first - last;
  return length > 0 ? prim::slice_axis(x, axis, first, first + length)
                    : prim::slice_axis(x, axis, 0, 0);
}

Array element(const Array& x, int axis, int64_t i) { return prim::slice_axis(x, axis, i, i + 1); }

Array steps(const Array& x, int axis) { return trim(x, axis, 1, 0) - trim(x, axis, 0, 1); }

// `later - earlier`, with headroom.
Array rise(const Array& earlier, const Array& later) {
  return prim::wide_difference(later, earlier);
}

Array wide_steps(const Array& x, int axis) {
  return rise(trim(x, axis, 0, 1), trim(x, axis, 1, 0));
}

Array join(std::initializer_list<Array> parts, int axis) { return prim::concatenate(parts, axis); }

// A vector, shaped to broadcast along `axis` of an array of rank `ndim`.
Array along(const Array& vector, int axis, int ndim) {
  detail::Dims shape(ndim, 1);
  shape[axis] = vector.size();
  return prim::reshape(vector, shape);
}

// Steps with headroom, on the device of the call. Written-out coordinates are subtracted on the
// CPU, where they keep all their digits.
Array wide_spacing(const Array& x) {
  return detail::on_current_device(
      prim::on_parts(x, [](const Array& part) { return prim::cast(part, detail::wide_float()); }));
}

// The slope at the first sample, from `order + 1` samples that are `h` apart.
Array first_slope(const Array& f, const Array& h, int axis, int64_t order) {
  const auto secant = [&](int64_t i) {
    return rise(element(f, axis, i), element(f, axis, i + 1)) / element(h, axis, i);
  };
  Array near = secant(0);
  if (order == 1) return near;
  const Array h0 = element(h, axis, 0);
  return near + (near - secant(1)) * (h0 / (h0 + element(h, axis, 1)));
}

// The slopes at the inner samples of the parabolas through their neighbours.
Array inner_slopes(const Array& f, const Array& h, int axis) {
  const Array before = trim(h, axis, 0, 1);
  const Array after = trim(h, axis, 1, 0);
  const Array span = before + after;
  // Heights are measured from the middle one if it is finite, so that an offset costs no digits.
  const Array inner = trim(f, axis, 1, 1);
  const Array level = detail::is_float(f.dtype())
                          ? prim::select(prim::map(kAbsolute, inner) < inf, inner, 0)
                          : inner;
  const Array previous = rise(level, trim(f, axis, 0, 2));
  const Array middle = rise(level, inner);
  const Array next = rise(level, trim(f, axis, 2, 0));
  const Array weighted = -after / span / before * previous +
                         (after - before) / after / before * middle + before / span / after * next;
  // Between even steps a sample has no part in its own slope, even if it is NaN.
  const Array is_even =
      prim::reduce(detail::Reduction::kProd, prim::ravel(h == element(h, axis, 0)), {0});
  // `skew` is zero there, but its derivative by the coordinates is not.
  const Array bend = (middle - previous) / before - (next - middle) / after;
  const Array skew = prim::map(kMulZero, after - before, bend);
  return prim::select(is_even, (rise(trim(f, axis, 0, 2), trim(f, axis, 2, 0)) + skew) / span,
                      weighted);
}

Array slopes(const Array& f, const ArrayLike& spacing, int axis, int64_t edge_order, DType dtype) {
  const int64_t count = f.shape(axis);
  if (count <= edge_order) {
    throw ShapeError(message("axis {} of shape {} is too short for an edge_order of {}", axis,
                             f.shape(), edge_order));
  }
  const Array given = prim::with_all_digits(spacing);
  if (given.ndim() > 0 && given.shape() != Shape{count}) {
    throw ShapeError(
        message("spacing must be a step or {} coordinates, got shape {}", count, given.shape()));
  }
  if (f.dtype() == bool_) throw DTypeError("bool has no slope");
  const bool is_step = given.ndim() == 0;
  const Array step = wide_spacing(is_step ? given : wide_steps(given, 0));
  const Array h = along(prim::broadcast(step, {count - 1}), axis, f.ndim());
  const Array inner = is_step ? rise(trim(f, axis, 0, 2), trim(f, axis, 2, 0)) / (2 * step)
                              : inner_slopes(f, h, axis);
  const Array first = first_slope(f, h, axis, edge_order);
  const Array last =
      -first_slope(prim::flip_axis(f, axis), prim::flip_axis(h, axis), axis, edge_order);
  return join({prim::cast(first, dtype), prim::cast(inner, dtype), prim::cast(last, dtype)}, axis);
}

struct Lines {
  Array start;
  Array height;  // At the start.
  Array slope;   // With headroom.
};

// The lines from (`x0`, `y0`) to (`x1`, `y1`). As in NumPy, a line from an infinite height stays
// there, and one from the far left is level with its end, unless the other end makes it NaN.
Lines lines_through(const Array& x0, const Array& y0, const Array& x1, const Array& y1) {
  const Array slope = rise(y0, y1) / rise(x0, x1);
  const Array stays = (prim::map(kAbsolute, y0) == inf) & ((y1 == y0) | (y1 - slope == y0));
  const Array height = prim::select((x0 == -inf) & (y0 != y1), y1 + 0 * widen(x1), y0);
  return {x0, prim::cast(height, y0.dtype()), prim::select(stays, 0, slope)};
}

// Interpolates between at least two points. Beyond them its values mean nothing.
Array between(const Array& x, const Array& xp, const Array& fp) {
  const Array segment[] = {prim::search_sorted(trim(xp, 0, 1, 1), x, true)};
  // A line is drawn for each of `x` or for each segment, whichever are fewer.
  const bool is_sparse = x.size() < xp.size();
  const auto ends = [&](const Array& points, int end) {
    const Array all = trim(points, 0, end, 1 - end);
    return is_sparse ? prim::gather(all, segment, 0) : all;
  };
  const auto at_x = [&](const Array& all) {
    return is_sparse ? all : prim::gather(all, segment, 0);
  };
  const Lines lines = lines_through(ends(xp, 0), ends(fp, 0), ends(xp, 1), ends(fp, 1));
  const Array heights =
      at_x(lines.height) + prim::map(kMulZero, at_x(lines.slope), rise(at_x(lines.start), x));
  // That leaves NaN, which stays, and minus infinity, which is at or before the first point.
  return prim::select(x > -inf, prim::cast(heights, fp.dtype()),
                      prim::map(kMaximum, prim::cast(x, fp.dtype()), fp(0)));
}

Array interpolate(const Array& x, const Array& xp, const Array& fp, const InterpOptions& options) {
  const auto beyond = [&](const OptionalArray& given, int end) {
    if (!given.has_value()) return fp(end);
    const Array value = detail::array_beside(fp, given, fp.dtype());
    if (value.ndim() == 0) return value;
    throw DTypeError(message("left and right must be scalars, got shape {}", value.shape()));
  };
  const Array inside =
      xp.size() == 1 ? fp(0) : prim::select(x == xp(-1), fp(-1), between(x, xp, fp));
  return prim::select(x < xp(0), beyond(options.left, 0),
                      prim::select(x > xp(-1), beyond(options.right, -1), inside));
}

}  // namespace

template <>
Array diff(const ArrayLike& a, Int n, Int axis, const DiffOptions& options) {
  const auto scope = scope_of::diff(a, n, axis, options);
  if (n == 0) return prim::detach(a.array());
  detail::Promotion promotion = prim::promotion_of_arrays({a});
  for (const OptionalArray* border : {&options.prepend, &options.append}) {
    if (border->has_value()) prim::include_as_array(promotion, *border);
  }
  const prim::CommonType type(promotion);
  Array x = type.operand(a);
  if (n < 0) throw ValueError(message("n must not be negative, got {}", n.value));
  if (x.ndim() == 0) throw ShapeError("expected at least one axis, got shape ()");
  const int dim = detail::normalize_axis(axis, x.ndim());
  Shape one_slice = x.shape();
  one_slice[dim] = 1;
  const auto border = [&](const OptionalArray& given) {
    if (!given.has_value()) return prim::slice_axis(x, dim, 0, 0);
    Array values = type.operand(given);
    if (values.ndim() == 0) return prim::broadcast(values, one_slice);
    if (values.ndim() == x.ndim()) return values;
    throw ShapeError(message("cannot join shape {} to shape {}", values.shape(), x.shape()));
  };
  x = join({border(options.prepend), x, border(options.append)}, dim);
  const detail::ScalarOp op = x.dtype() == bool_ ? kNotEqual : kSubtract;
  if (n > 1) x = prim::widen_checked(detail::widen_float(x));
  for (int64_t order = 0; order < n && x.shape(dim) > 0; ++order) {
    x = prim::map(op, trim(x, dim, 1, 0), trim(x, dim, 0, 1));
  }
  return type.round(x);
}

Array ediff1d(const ArrayLike& ary, const Ediff1dOptions& options) {
  const auto scope = scope_of::ediff1d(ary, options);
  const prim::CommonType type(prim::promotion_of_arrays({ary}));
  const Array differences = type.round(steps(prim::ravel(type.operand(ary)), 0));
  const auto border = [&](const OptionalArray& given) {
    if (!given.has_value()) return prim::slice_axis(differences, 0, 0, 0);
    detail::check_same_kind(prim::dtype_of(given), differences.dtype());
    return prim::ravel(given.array(differences.dtype()));
  };
  return join({border(options.to_begin), differences, border(options.to_end)}, 0);
}

template <>
std::vector<Array> gradient(const ArrayLike& f, const PerAxis& spacing,
                            const GradientOptions& options) {
  const auto scope = scope_of::gradient(f, spacing, options);
  const detail::Dims axes = detail::normalize_axes(options.axis, f.array().ndim());
  if (options.edge_order != 1 && options.edge_order != 2) {
    throw ValueError(message("edge_order must be 1 or 2, got {}", options.edge_order.value));
  }
  // For one axis, a list of several numbers can only be its coordinates.
  const bool is_list = spacing.if_list() != nullptr && (axes.size() != 1 || spacing.size() == 1);
  if (is_list && spacing.size() != axes.size()) {
    throw DTypeError(message("expected {} spacings, got {}", axes.size(), spacing.size()));
  }
  const auto spacing_at = [&](int i) { return is_list ? spacing[i] : ArrayLike(spacing); };
  detail::Promotion promotion = prim::promotion_of_arrays({f}).at_least_default_float();
  for (int i = 0; i < axes.size(); ++i) prim::include(promotion, spacing_at(i));
  const Array given = prim::CommonType(promotion).typed(f);
  const bool has_own = f.if_array() != nullptr && detail::is_float(given.dtype());
  const DType dtype = has_own ? given.dtype() : promotion.result();
  std::vector<Array> results;
  results.reserve(axes.size());
  for (int i = 0; i < axes.size(); ++i) {
    results.push_back(
        slopes(given, spacing_at(i), static_cast<int>(axes[i]), options.edge_order, dtype));
  }
  return results;
}

template <>
Array trapz(const ArrayLike& y, const OptionalArray& x, const TrapzOptions& options) {
  const auto scope = scope_of::trapz(y, x, options);
  const ArrayLike& spacing = x.has_value() ? static_cast<const ArrayLike&>(x) : options.dx;
  detail::Promotion promotion = prim::promotion_of_arrays({y}).at_least_float();
  const DType dtype = prim::include(promotion, spacing).result();
  const Array heights = prim::as_array(y, dtype);
  const int axis = detail::normalize_axis(options.axis, heights.ndim());
  const auto distances = [&](const Array& places) {
    if (places.ndim() == 0) throw ShapeError("x must have at least one axis, got shape ()");
    if (places.ndim() == 1) return along(wide_steps(places, 0), axis, heights.ndim());
    return wide_steps(places, detail::normalize_axis(options.axis, places.ndim()));
  };
  const Array given = prim::with_all_digits(spacing);
  const Array widths = wide_spacing(x.has_value() ? distances(given) : given);
  const Array middles =
      widen(trim(heights, axis, 1, 0)) * 0.5 + widen(trim(heights, axis, 0, 1)) * 0.5;
  const Array areas = widths * middles;
  return prim::cast(prim::reduce(detail::Reduction::kSum, areas,
                                 {detail::normalize_axis(options.axis, areas.ndim())}),
                    dtype);
}

template <>
Array trapezoid(const ArrayLike& y, const OptionalArray& x, const TrapzOptions& options) {
  const auto scope = scope_of::trapezoid(y, x, options);
  return trapz(y, x, options);
}

Array unwrap(const ArrayLike& p, const UnwrapOptions& options) {
  const auto scope = scope_of::unwrap(p, options);
  detail::Promotion promotion = prim::promotion_of_arrays({p});
  const prim::CommonType type(prim::include(promotion, options.period));
  const DType dtype = type.result();
  const Array phase = type.typed(p);
  if (phase.ndim() == 0) throw ShapeError("expected at least one axis, got shape ()");
  const int axis = detail::normalize_axis(options.axis, phase.ndim());
  if (detail::is_unsigned(dtype)) {
    throw ValueError(message("{} cannot hold a step back; give a float period", dtype));
  }
  const auto wide = [&](const Array& x) {
    return detail::is_float(dtype) ? widen_exactly(x) : prim::cast(x, int64);
  };
  const Array jumps = wide(trim(phase, axis, 1, 0)) - wide(trim(phase, axis, 0, 1));
  const Array period = wide(detail::array_beside(
      phase, options.period, detail::is_half(dtype) ? float32 : type.working()));
  const Array half = detail::is_float(dtype) ? period / 2 : prim::map(kFloorDivide, period, 2);
  const Array wrapped = (jumps + half) % period - half;
  // A jump of exactly half a period keeps its direction.
  const Array is_tie = (wrapped == -half) & (jumps > 0) & (half + half == period);
  const Array is_small =
      prim::map(kAbsolute, jumps) <
      (options.discont.has_value() ? ArrayLike(options.discont) : ArrayLike(period - half));
  const Array corrections = prim::select(is_small, 0, prim::select(is_tie, half, wrapped) - jumps);
  const Array start = prim::slice_axis(phase, axis, 0, std::min<int64_t>(phase.shape(axis), 1));
  const Array rest =
      wide(trim(phase, axis, 1, 0)) + prim::scan(detail::Reduction::kSum, corrections, axis);
  return join({prim::cast(start, dtype), prim::narrow_checked(rest, dtype)}, axis);
}

Array interp(const ArrayLike& x, const ArrayLike& xp, const ArrayLike& fp,
             const InterpOptions& options) {
  const auto scope = scope_of::interp(x, xp, fp, options);
  const DType dtype = prim::promotion_of(x, xp, fp).at_least_default_float().result();
  // Positions keep their digits whatever the heights are. Arrays need no conversion for that, since
  // they are only compared and subtracted.
  detail::Promotion of_positions = prim::promotion_of(x, xp).at_least_default_float();
  if (detail::is_complex(of_positions.result())) detail::refuse_opaque(of_positions.result());
  const prim::CommonType positions(dtype == float64 ? of_positions.add(float64) : of_positions);
  const bool stay_as_given =
      !options.period && x.if_array() && !prim::is_number(x) && xp.if_array();
  const auto position = [&](const ArrayLike& given) {
    return stay_as_given ? given.array() : positions.operand(given);
  };
  const Array places = position(xp);
  const Array values =
      fp.array(prim::promotion_of(fp).is_rounded_by(dtype) ? detail::wide_float() : dtype);
  if (places.ndim() != 1 || places.size() == 0 || places.shape() != values.shape()) {
    throw ShapeError(message("xp and fp must be vectors of one length, not 0, got shapes {} and {}",
                             places.shape(), values.shape()));
  }
  const Array queries = position(x);
  if (!options.period) return prim::cast(interpolate(queries, places, values, options), dtype);

  const double period = std::abs(*options.period);
  if (period == 0) throw ValueError("period cannot be zero");
  const Array phases = places % period;
  const Array order[] = {prim::argsort(phases, 0)};
  // One more point at each end, from the neighbouring periods.
  const auto cyclic = [&](const Array& points, double shift) {
    const Array sorted = prim::gather(points, order, 0);
    const Array last = element(sorted, 0, sorted.size() - 1);
    return join({last - shift, sorted, element(sorted, 0, 0) + shift}, 0);
  };
  return prim::cast(interpolate(queries % period, cyclic(phases, period), cyclic(values, 0), {}),
                    dtype);
}

}  // namespace weft

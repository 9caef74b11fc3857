#include "weft/ops/common/norm.h"

#include <cmath>

#include "weft/array/prim.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/common/root.h"

namespace weft::detail {

using enum ScalarOp;

namespace {

// The functions here keep the axes that they reduce.

Array total(const Array& x, const Dims& axes) {
  return prim::reduce(Reduction::kSum, x, axes, true);
}

// The largest of the magnitudes, or with a negative `order` the smallest. The largest of none is 0.
Array extreme(const Array& magnitudes, int64_t axis, double order) {
  if (order > 0 && magnitudes.shape(axis) == 0) return total(magnitudes, {axis});
  return prim::reduce(order > 0 ? Reduction::kMax : Reduction::kMin, magnitudes, {axis}, true);
}

Array euclidean(const Array& x, const Dims& axes) {
  const Scaled scaled(x, axes);
  const Array values = scaled.values();
  return prim::cast(scaled.unscale(root_of_powers(total(prim::squared_magnitude(values), axes), 2)),
                    real_dtype(x.dtype()));
}

// A high power outgrows any dtype, so the magnitudes are measured against the one that dominates.
Array minkowski(const Array& x, int64_t axis, double order) {
  const auto magnitudes = [&] { return prim::map(kAbsolute, widen(x)); };
  const auto norm_of = [&](const Array& terms) {
    return root_of_powers(total(prim::map(kPower, terms, order), {axis}), order);
  };
  if (std::abs(order) < 1 || x.size() == 0) return norm_of(magnitudes());
  const Array dominant = prim::stop_gradient(extreme(magnitudes(), axis, order));
  const Array unit = prim::select((dominant > 0) & (dominant < inf), dominant, 1);
  return norm_of(magnitudes() / unit) * unit;
}

Array vector_norm(const Array& x, const NormOrder& ord, int64_t axis) {
  if (ord.if_name() != nullptr) {
    throw ValueError(message("{:?} is not an order for vectors", *ord.if_name()));
  }
  const double order = *ord.if_number();
  if (order == 2) return euclidean(x, {axis});
  if (order == 0) return total(prim::cast(x != 0, real_dtype(x.dtype())), {axis});
  if (order == 1) return total(prim::map(kAbsolute, x), {axis});
  if (std::isinf(order)) return extreme(prim::map(kAbsolute, x), axis, order);
  return prim::cast(minkowski(x, axis, order), real_dtype(x.dtype()));
}

Array matrix_norm(const Array& given, const NormOrder& ord, const Dims& axes,
                  SingularValues singular_values) {
  const Array x = prim::cast(given, prim::float_for(given));
  const std::string name = ord.if_name() != nullptr ? *ord.if_name() : "";
  const double order = ord.if_number() != nullptr ? *ord.if_number() : 0;
  if (name == "fro" || name == "f") return euclidean(x, axes);
  if (name == "nuc" || std::abs(order) == 2) {
    const Array s = singular_values(given, static_cast<int>(axes[0]), static_cast<int>(axes[1]));
    return name == "nuc" ? total(s, {axes[0]}) : extreme(s, axes[0], order);
  }
  if (std::abs(order) != 1 && !std::isinf(order)) {
    throw ValueError(
        "the order of a matrix norm must be 1, 2, inf, their negatives, 'fro' or 'nuc'");
  }
  // Order 1 sums down each column, and order infinity along each row.
  const int summed = std::isinf(order) ? 1 : 0;
  return extreme(total(prim::map(kAbsolute, x), {axes[summed]}), axes[1 - summed], order);
}

}  // namespace

void add_attribute(CallRecord& call, const char* name, const NormOrder& ord) {
  if (ord.if_number() != nullptr) return add_attribute(call, name, ArrayLike(*ord.if_number()));
  ord.if_name() != nullptr ? add_text(call, name, *ord.if_name()) : add_text(call, name, none);
}

Array norm_over(const ArrayLike& x, const NormOrder& ord, const Axes& axis, bool keepdims,
                SingularValues singular_values) {
  const Array given = prim::unrounded(x);
  const Array values = prim::cast(given, prim::float_for(given));
  const Dims axes = normalize_axes(axis, values.ndim());
  const bool has_order = ord.if_number() != nullptr || ord.if_name() != nullptr;
  if ((has_order || !axis.is_none()) && axes.size() != 1 && axes.size() != 2) {
    throw ValueError(message("a norm is over one axis or two, got {}", axes.size()));
  }
  const Array kept = !has_order         ? euclidean(values, axes)
                     : axes.size() == 1 ? vector_norm(values, ord, axes[0])
                                        : matrix_norm(given, ord, axes, singular_values);
  return prim::round_for(x, keepdims ? kept : prim::drop_axes(kept, axes));
}

}  // namespace weft::detail

#include "weft/ops/math/covariance.h"

#include "weft/array/prim.h"
#include "weft/ops/common/headroom.h"
#include "weft/ops/common/require.h"
#include "weft/ops/math/generated/scopes.h"
#include "weft/ops/math/piecewise.h"
#include "weft/ops/math/reduce.h"

namespace weft {

namespace {

using namespace detail;

Array as_matrix(const Array& x, const char* name) {
  if (x.ndim() > 2) {
    throw ValueError(message("{} of shape {} has more than two axes", name, x.shape()));
  }
  return x.ndim() == 2 ? x : prim::reshape(x, {1, x.size()});
}

Promotion promotion_of_sample(const ArrayLike& m, const OptionalArray& y) {
  return y.has_value() ? prim::promotion_of_arrays({m, y}) : prim::promotion_of_arrays({m});
}

// The dtype of a covariance, from all that goes into it.
DType dtype_for(const ArrayLike& m, const OptionalArray& y, const CovOptions& options) {
  const DType dtype =
      options.dtype.value_or(promotion_of_sample(m, y).at_least_default_float().result());
  if (!is_inexact(dtype)) throw DTypeError(message("dtype must be a float, not {}", dtype));
  return dtype;
}

// One row for each variable. Integers stay so if they can, since `Scaled` centres those exactly.
Array variables_of(const ArrayLike& m, const OptionalArray& y, const CovOptions& options) {
  const prim::CommonType type(options.dtype ? Promotion().add(*options.dtype)
                                            : promotion_of_sample(m, y));
  const Array given = type.operand(m);
  Array first = as_matrix(given, "m");
  if (!options.rowvar && given.ndim() == 2) first = first.T();
  if (!y.has_value()) return first;
  const Array second = as_matrix(type.operand(y), "y");
  if (first.shape(0) == 0) return first;
  const Array parts[] = {first, options.rowvar || second.shape(0) == 1 ? second : second.T()};
  return prim::concatenate(parts, 0);
}

// Ones, if none are given.
Array weights_for(const Array& variables, const OptionalArray& given, const char* name) {
  const DType dtype = prim::widest_float(variables.device());
  const Shape shape = {variables.shape(1)};
  if (!given.has_value())
    return prim::broadcast(prim::constant(1, dtype, variables.device()), shape);
  const Array weights = given.array(dtype);
  if (weights.shape() != shape) {
    throw ShapeError(
        message("{} of shape {} do not fit {} observations", name, weights.shape(), shape[0]));
  }
  return require(~(weights < 0), "weights must not be negative", weights);
}

// These two give the covariance of the scaled values.

Array covariance(const Scaled& variables, int64_t count, int64_t ddof) {
  const Array centered =
      variables.centered([&](const Array& x) { return sum(x, 1, {.keepdims = true}) / count; });
  const double freedom = static_cast<double>(count) - static_cast<double>(ddof);
  return prim::matmul(centered, prim::conjugate(centered).T()) * (freedom > 0 ? 1 / freedom : inf);
}

Array weighted_covariance(const Scaled& variables, const Array& counts, const Array& importance,
                          int64_t ddof) {
  // The result does not depend on the scale of these.
  const Array shares = Scaled(importance, {0}).values();
  const Array weights = shares * require(counts == prim::map(ScalarOp::kRint, counts),
                                         "fweights must be whole numbers", counts);
  const Array sum_of_weights = sum(weights);
  const Array total = require(sum_of_weights != 0, "the weights sum to zero", sum_of_weights);
  const Array centered = variables.centered(
      [&](const Array& x) { return sum(x * weights, 1, {.keepdims = true}) / total; });
  const Array freedom = total - ddof * (sum(weights * shares) / total);
  return prim::matmul(centered, prim::conjugate(centered * weights).T()) / maximum(freedom, 0);
}

Array no_variables(const Array& x, DType dtype) {
  return prim::reshape(prim::cast(prim::real(x), promote(real_dtype(dtype), default_float())),
                       {0, 0});
}

// That of one variable is a number.
Array deliver(const Array& matrix, DType dtype) {
  return prim::cast(matrix.size() == 1 ? prim::reshape(matrix, {}) : matrix, dtype);
}

}  // namespace

template <>
Array cov(const ArrayLike& m, const OptionalArray& y, const CovOptions& options) {
  const auto scope = scope_of::cov(m, y, options);
  const DType dtype = dtype_for(m, y, options);
  const Array x = variables_of(m, y, options);
  if (x.shape(0) == 0) return no_variables(x, dtype);
  const int64_t ddof = options.ddof.value_or(options.bias ? 0 : 1);
  const bool is_weighted = options.fweights.has_value() || options.aweights.has_value();
  const Scaled variables(x, {1});
  const Array scaled =
      is_weighted ? weighted_covariance(variables, weights_for(x, options.fweights, "fweights"),
                                        weights_for(x, options.aweights, "aweights"), ddof)
                  : covariance(variables, x.shape(1), ddof);
  return deliver(variables.unscale(variables.unscale(scaled.T()).T()),
                 is_weighted ? promote(dtype, dtype_for(m, y, {})) : dtype);
}

template <>
Array corrcoef(const ArrayLike& x, const OptionalArray& y, const CorrcoefOptions& options) {
  const auto scope = scope_of::corrcoef(x, y, options);
  const CovOptions as_for_cov = {.rowvar = options.rowvar, .dtype = options.dtype};
  const DType dtype = dtype_for(x, y, as_for_cov);
  const Array rows = variables_of(x, y, as_for_cov);
  if (rows.shape(0) == 0) return no_variables(rows, dtype);
  // The scales cancel.
  const Array c = covariance(Scaled(rows, {1}), rows.shape(1), /*ddof=*/1);
  if (c.size() == 1) return deliver(c / c, dtype);
  const Array deviation =
      prim::map(ScalarOp::kSqrt, prim::real(prim::ravel(c)(slice(0, none, c.shape(0) + 1))));
  const auto normalized = [&](const Array& part) {
    return clip(part / prim::insert_axis(deviation, 1) / deviation, -1, 1);
  };
  return deliver(prim::on_parts(c, normalized), dtype);
}

}  // namespace weft

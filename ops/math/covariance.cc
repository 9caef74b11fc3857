#include "weft/ops/math/covariance.h"

#include "weft/array/prim.h"
#include "weft/ops/common/require.h"
#include "weft/ops/math/piecewise.h"
#include "weft/ops/math/reduce.h"
#include "weft/ops/math/statistics.h"

namespace weft {

namespace {

using namespace detail;

Array as_matrix(const Array& x, const char* name) {
  if (x.ndim() > 2) {
    throw ValueError(message("{} of shape {} has more than two axes", name, x.shape()));
  }
  return x.ndim() == 2 ? x : prim::reshape(x, {1, x.size()});
}

// One row for each variable.
Array variables_of(const Array& m, const OptionalArray& y, const CovOptions& options) {
  Promotion promotion = Promotion().add(m.dtype()).add(default_float());
  if (y.has_value()) promotion.add(y.array().dtype());
  const DType dtype = options.dtype.value_or(promotion.result());
  if (!is_float(dtype)) throw DTypeError(message("dtype must be a float, not {}", dtype));

  Array first = as_matrix(prim::cast(m, dtype), "m");
  if (!options.rowvar && m.ndim() == 2) first = first.T();
  if (!y.has_value()) return first;
  const Array second = as_matrix(y.array(dtype), "y");
  if (first.shape(0) == 0) return first;
  const Array parts[] = {first, options.rowvar || second.shape(0) == 1 ? second : second.T()};
  return prim::concatenate(parts, 0);
}

// Ones, if none are given.
Array weights_for(const Array& variables, const OptionalArray& given, const char* name) {
  const DType dtype = promote(variables.dtype(), default_float());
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

Array covariance(const Array& x, int64_t ddof) {
  const Array centered = x - mean(x, 1, {.keepdims = true});
  const double freedom = static_cast<double>(x.shape(1)) - static_cast<double>(ddof);
  return prim::matmul(centered, centered.T()) * (freedom > 0 ? 1 / freedom : inf);
}

Array weighted_covariance(const Array& x, int64_t ddof, const CovOptions& options) {
  const Array counts = weights_for(x, options.fweights, "fweights");
  const Array importance = weights_for(x, options.aweights, "aweights");
  const Array weights = importance * require(counts == prim::map(ScalarOp::kRint, counts),
                                             "fweights must be whole numbers", counts);
  const Array center = average(x, 1, {.weights = weights, .keepdims = true});
  const Array centered = prim::map_onto(ScalarOp::kSubtract, x, center);
  const Array total = sum(weights);
  const Array freedom = total - ddof * (sum(weights * importance) / total);
  return prim::matmul(centered, (centered * weights).T()) / maximum(freedom, 0);
}

}  // namespace

template <class>
Array cov(const ArrayLike& m, const OptionalArray& y, const CovOptions& options) {
  const OpScope scope("cov", m, y, Attribute("rowvar", options.rowvar),
                      Attribute("bias", options.bias), Attribute("ddof", options.ddof),
                      options.fweights, options.aweights, Attribute("dtype", options.dtype));
  const Array x = variables_of(m.array(), y, options);
  if (x.shape(0) == 0)
    return prim::reshape(prim::cast(x, promote(x.dtype(), default_float())), {0, 0});
  const int64_t ddof = options.ddof.value_or(options.bias ? 0 : 1);
  const Array result = options.fweights.has_value() || options.aweights.has_value()
                           ? weighted_covariance(x, ddof, options)
                           : covariance(x, ddof);
  return x.shape(0) == 1 ? prim::reshape(result, {}) : result;
}

template Array cov<>(const ArrayLike&, const OptionalArray&, const CovOptions&);

Array cov(const ArrayLike& m, const CovOptions& options) { return cov(m, none, options); }

template <class>
Array corrcoef(const ArrayLike& x, const OptionalArray& y, const CorrcoefOptions& options) {
  const OpScope scope("corrcoef", x, y, Attribute("rowvar", options.rowvar),
                      Attribute("dtype", options.dtype));
  const Array c = cov(x, y, {.rowvar = options.rowvar, .dtype = options.dtype});
  if (c.ndim() == 0) return c / c;
  const Array deviation =
      prim::map(ScalarOp::kSqrt, prim::ravel(c)(slice(0, none, c.shape(0) + 1)));
  return clip(c / prim::insert_axis(deviation, 1) / deviation, -1, 1);
}

template Array corrcoef<>(const ArrayLike&, const OptionalArray&, const CorrcoefOptions&);

Array corrcoef(const ArrayLike& x, const CorrcoefOptions& options) {
  return corrcoef(x, none, options);
}

}  // namespace weft

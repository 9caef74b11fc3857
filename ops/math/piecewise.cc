#include "weft/ops/math/piecewise.h"

#include <limits>

#include "weft/ops/common/convert.h"
#include "weft/ops/common/ufunc.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {

namespace {

using namespace detail;
using enum ScalarOp;

Array step(const ArrayLike& x1, const ArrayLike& x2, std::optional<DType> dtype) {
  const auto [x, at_zero] = operands_for(kCopysign, x1, x2, dtype);
  return prim::select(x == 0, at_zero, maximum(prim::map(kSign, x), 0));
}

// A bound does not apply if it is a number past the end of the integer range that it would limit.
bool applies(const OptionalArray& bound, DType dtype, bool is_lower) {
  const Scalar* number = bound.if_scalar();
  if (number == nullptr || number->kind() != Scalar::Kind::kInteger) return bound.has_value();
  return number->fits(dtype) || (number->as<double>() < 0) != is_lower;
}

double largest_finite(DType dtype) {
  if (dtype == float16) return 0x1.ffcp15;
  if (dtype == bfloat16) return 0x1.fep127;
  return dtype == float32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
}

}  // namespace

WEFT_BINARY_UFUNC(maximum, kMaximum)
WEFT_BINARY_UFUNC(minimum, kMinimum)
WEFT_BINARY_UFUNC(fmax, kFmax)
WEFT_BINARY_UFUNC(fmin, kFmin)
WEFT_BINARY_UFUNC(heaviside, step)

template <>
Array clip(const ArrayLike& a, const OptionalArray& a_min, const OptionalArray& a_max,
           const UfuncOptions& options) {
  const auto scope = scope_of::clip(a, a_min, a_max, options);
  Promotion promotion = prim::promotion_of_arrays({a});
  for (const OptionalArray* bound : {&a_min, &a_max}) {
    if (bound->has_value()) prim::include(promotion, *bound);
  }
  const ArrayLike x = prim::as_array(a, options.dtype.value_or(promotion.result()));
  const DType given = x.array().dtype();
  const bool has_min = applies(a_min, given, /*is_lower=*/true);
  const bool has_max = applies(a_max, given, /*is_lower=*/false);
  if (!has_min && !has_max) return prim::detach(operand_for(kNegative, x, options.dtype));
  if (!has_min) return minimum(x, a_max, options);
  if (!has_max) return maximum(x, a_min, options);
  const UfuncOptions common = {
      .dtype = prim::computing_dtype(kMaximum, {&x, &a_min, &a_max}, options.dtype)};
  return minimum(maximum(x, a_min, common), a_max, common);
}

Array nan_to_num(const ArrayLike& x, const NanToNumOptions& options) {
  const auto scope = scope_of::nan_to_num(x, options);
  Array values = x.array();
  const DType dtype = values.dtype();
  if (is_complex(dtype)) {
    return prim::on_parts(values, [&](const Array& part) { return nan_to_num(part, options); });
  }
  if (is_opaque(dtype)) refuse_opaque(dtype);
  if (!is_float(dtype)) return prim::detach(values);
  const auto replace = [&](const Array& mask, const ArrayLike& substitute, const Array& rest) {
    const Array fitted = prim::broadcast(array_beside(values, substitute, dtype), values.shape());
    return prim::select(mask, fitted, rest);
  };
  const OptionalArray& high = options.posinf.has_value() ? options.posinf : largest_finite(dtype);
  const OptionalArray& low = options.neginf.has_value() ? options.neginf : -largest_finite(dtype);
  return replace(values != values, options.nan,
                 replace(values == inf, high, replace(values == -inf, low, values)));
}

}  // namespace weft

#include "weft/ops/logic/classify.h"

#include "weft/ops/common/convert.h"
#include "weft/ops/common/ufunc.h"
#include "weft/ops/logic/generated/scopes.h"
#include "weft/ops/logic/predicate.h"

namespace weft {
namespace {

using namespace detail;
using enum ScalarOp;

Array is_finite(const Array& x) {
  if (is_complex(x.dtype())) return is_finite(real(x)) & is_finite(imag(x));
  return prim::map(kAbsolute, x) < inf;
}

Array is_infinite(const Array& x) {
  if (is_complex(x.dtype())) return is_infinite(real(x)) | is_infinite(imag(x));
  return prim::map(kAbsolute, x) == inf;
}

// A complex number has no sign bit, and no infinity of either sign.
Array on_the_line(const Array& x) {
  if (is_complex(x.dtype())) refuse_opaque(x.dtype());
  return x;
}

Array is_nan(const Array& x) { return prim::map(kNotEqual, x, x); }
Array is_highest(const Array& x) { return on_the_line(x) == inf; }
Array is_lowest(const Array& x) { return on_the_line(x) == -inf; }

// `test` of floats. Every other element is as ordinary as zero, and is not even read.
Array classify_by(Array (*test)(const Array&), const ArrayLike& given) {
  const Array x = prim::with_all_digits(given);
  if (is_opaque(real_dtype(x.dtype()))) refuse_opaque(x.dtype());
  const Array result =
      is_inexact(x.dtype()) ? test(x) : full(x.shape(), test(array_beside(x, 0, float32)));
  return prim::transfer(result, prim::device_of(given, given));
}

template <Array (*kTest)(const Array&)>
Array classify(const ArrayLike& given, std::optional<DType> dtype = none) {
  check_gives_bool(dtype);
  return classify_by(kTest, given);
}

Array has_minus_sign(const ArrayLike& given, std::optional<DType> dtype) {
  check_gives_bool(dtype);
  const Array x = on_the_line(given.array());
  if (!is_float(x.dtype())) return x < 0;
  return prim::bitcast(x, integer_dtype(/*is_signed=*/true, x.dtype().itemsize())) < 0;
}

}  // namespace

WEFT_UNARY_UFUNC(isfinite, classify<is_finite>)
WEFT_UNARY_UFUNC(isinf, classify<is_infinite>)
WEFT_UNARY_UFUNC(isnan, classify<is_nan>)
WEFT_UNARY_UFUNC(signbit, has_minus_sign)

Array isposinf(const ArrayLike& x) {
  const auto scope = scope_of::isposinf(x);
  return classify<is_highest>(x);
}

Array isneginf(const ArrayLike& x) {
  const auto scope = scope_of::isneginf(x);
  return classify<is_lowest>(x);
}

bool isscalar(const ArrayLike& element) { return element.if_scalar() != nullptr; }

}  // namespace weft

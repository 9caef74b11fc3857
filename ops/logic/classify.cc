#include "weft/ops/logic/classify.h"

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"
#include "weft/ops/logic/predicate.h"

namespace weft {

using detail::Attribute;
using detail::check_gives_bool;
using detail::OpScope;
using enum detail::ScalarOp;
namespace prim = detail::prim;

namespace {

// `test` of floats. Every other element is as ordinary as zero, and is not even read.
Array classify(const ArrayLike& given, Array (*test)(const Array&)) {
  const Array x = given.array();
  if (detail::is_opaque(x.dtype())) detail::refuse_opaque(x.dtype());
  if (detail::is_float(x.dtype())) return test(x);
  return full(x.shape(), test(detail::array_beside(x, 0, float32)));
}

}  // namespace

Array isfinite(const ArrayLike& x) { return isfinite(x, {}); }

Array isfinite(const ArrayLike& x, const UfuncOptions& options) {
  const OpScope scope("isfinite", x, Attribute("dtype", options.dtype));
  check_gives_bool(options);
  return classify(x, [](const Array& y) { return prim::map(kAbsolute, y) < inf; });
}

Array isinf(const ArrayLike& x) { return isinf(x, {}); }

Array isinf(const ArrayLike& x, const UfuncOptions& options) {
  const OpScope scope("isinf", x, Attribute("dtype", options.dtype));
  check_gives_bool(options);
  return classify(x, [](const Array& y) { return prim::map(kAbsolute, y) == inf; });
}

Array isnan(const ArrayLike& x) { return isnan(x, {}); }

Array isnan(const ArrayLike& x, const UfuncOptions& options) {
  const OpScope scope("isnan", x, Attribute("dtype", options.dtype));
  check_gives_bool(options);
  return classify(x, [](const Array& y) { return prim::map(kNotEqual, y, y); });
}

Array signbit(const ArrayLike& x) { return signbit(x, {}); }

Array signbit(const ArrayLike& x, const UfuncOptions& options) {
  const OpScope scope("signbit", x, Attribute("dtype", options.dtype));
  check_gives_bool(options);
  const Array y = x.array();
  if (!detail::is_float(y.dtype())) return y < 0;
  return prim::bitcast(y, detail::integer_dtype(/*is_signed=*/true, y.dtype().itemsize())) < 0;
}

Array isposinf(const ArrayLike& x) {
  const OpScope scope("isposinf", x);
  return classify(x, [](const Array& y) { return y == inf; });
}

Array isneginf(const ArrayLike& x) {
  const OpScope scope("isneginf", x);
  return classify(x, [](const Array& y) { return y == -inf; });
}

bool isscalar(const ArrayLike& element) { return element.if_scalar() != nullptr; }

}  // namespace weft

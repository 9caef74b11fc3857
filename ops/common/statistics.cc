#include "weft/ops/common/statistics.h"

#include <algorithm>

#include "weft/array/prim.h"
#include "weft/ops/common/convert.h"

namespace weft::detail {

int64_t count_along(const Array& x, const Dims& axes) {
  int64_t count = 1;
  for (const int64_t axis : axes) count *= x.shape()[axis];
  return count;
}

Array divide_total(const Array& total, const ArrayLike& count) {
  const DType wide = is_half(total.dtype()) ? float32 : float_or_default(total.dtype());
  return prim::cast(prim::map(ScalarOp::kDivide, total, count, wide), total.dtype());
}

Array mean_along(const Array& x, const Dims& axes, bool keepdims, std::optional<DType> dtype) {
  const DType result = dtype.value_or(float_or_default(x.dtype()));
  const Array terms = dtype ? prim::cast(x, result) : prim::widen_half(prim::cast(x, result));
  const Array total = prim::reduce(Reduction::kSum, terms, axes, keepdims);
  return prim::cast(divide_total(total, count_along(x, axes)), result);
}

Array variance_along(const Array& x, const Dims& axes, bool keepdims, double ddof,
                     std::optional<DType> dtype, const OptionalArray& center) {
  const auto about = [&](const Array& values, const ArrayLike& middle) {
    const Array deviation = values - middle;
    const DType natural =
        is_float(x.dtype()) ? deviation.dtype() : promote(deviation.dtype(), default_float());
    const Array squares = prim::cast(deviation * deviation, dtype.value_or(natural));
    const double freedom = static_cast<double>(count_along(x, axes)) - ddof;
    return divide_total(prim::reduce(Reduction::kSum, squares, axes, keepdims),
                        std::max(freedom, 0.0));
  };
  if (center.has_value()) return about(x, center);
  return prim::planned(x, [&](const Array& values) {
    return about(values, mean_along(values, axes, /*keepdims=*/true, dtype));
  });
}

}  // namespace weft::detail

#include "weft/ops/generation/draw.h"

#include <cmath>
#include <limits>

#include "weft/array/prim.h"
#include "weft/ops/common/require.h"

namespace weft::detail {

DType float_dtype(std::initializer_list<const ArrayLike*> parameters,
                  std::optional<DType> requested) {
  Promotion promotion;
  for (const ArrayLike* parameter : parameters) prim::include(promotion, *parameter);
  const DType dtype = requested.value_or(promotion.result_for(ScalarOp::kDivide));
  if (!is_float(dtype)) throw DTypeError(message("dtype must be a float, got {}", dtype));
  return dtype;
}

void check_broadcasts(const Shape& parameters, const Shape& shape) {
  if (broadcast_shapes(parameters, shape) != shape) {
    throw ShapeError(message("parameters of shape {} do not broadcast to {}", parameters, shape));
  }
}

const ArrayLike& required(const OptionalArray& parameter, const char* name) {
  if (!parameter.has_value()) throw ValueError(message("the option {} must be given", name));
  return parameter;
}

Draw::Draw(const Ints& size, DType dtype) : shape_(size.values()), dtype_(dtype) {
  checked_size(shape_, dtype.itemsize());
}

Array Draw::real(const ArrayLike& parameter) const {
  Array x = parameter.array(working());
  check_broadcasts(x.shape(), shape_);
  return x;
}

Array Draw::not_negative(const ArrayLike& parameter, const char* text) const {
  const Array x = real(parameter);
  return require(~(x < 0), text, x);
}

Array Draw::positive(const ArrayLike& parameter, const char* text) const {
  const Array x = real(parameter);
  return require(~(x <= 0), text, x);
}

Array Draw::probability(const ArrayLike& parameter, const char* text) const {
  const Array x = real(parameter);
  return require((x >= 0) & (x <= 1), text, x);
}

Array Draw::vectors(const ArrayLike& parameter, const char* name) const {
  Array x = parameter.array(working());
  if (x.ndim() == 0 || x.shape(-1) == 0) {
    throw ShapeError(message("{} needs an axis that is not empty, got shape {}", name, x.shape()));
  }
  check_broadcasts(x.shape(), shape_with(x.shape(-1)));
  return x;
}

Shape Draw::shape_with(int64_t extent) const {
  Shape shape = shape_;
  shape.push_back(extent);
  return shape;
}

Array Draw::round(const Array& x) const { return prim::cast(x, dtype_); }

double sum_tolerance(DType dtype) {
  if (is_half(dtype)) return dtype == float16 ? 0x1p-5 : std::sqrt(0x1p-7);
  return std::sqrt(dtype == float32 ? std::numeric_limits<float>::epsilon()
                                    : std::numeric_limits<double>::epsilon());
}

}  // namespace weft::detail

#include "weft/graph/nn/support.h"

#include <algorithm>
#include <cmath>

#include "weft/array/prim.h"
#include "weft/graph/tree.h"
#include "weft/ops/generation/random.h"

namespace weft::detail {

nn::Parameters conform(const Named& given, const nn::Parameters& like) {
  nn::Parameters values = unflatten_tree(like, given);
  for (auto& [name, value] : values) {
    const Array& model = like.at(name);
    if (value.shape() != model.shape()) {
      throw ShapeError(
          message("{:?} must have shape {}, got {}", name, model.shape(), value.shape()));
    }
    value = prim::cast(value, model.dtype()).to(model.device());
    // A pending array may hold an error, which must come out before anything is changed.
    if (!prim::is_abstract(value)) eval(value);
  }
  return values;
}

Widened::Widened(const ArrayLike& argument) : dtype_(prim::float_for(argument)) {
  const prim::CommonType type(prim::promotion_of(argument).at_least_float());
  wide_ = prim::widen_half(type.operand(argument));
}

Array Widened::narrow(const Array& result) const { return prim::cast(result, dtype_); }

Array target_for(const Array& input, const ArrayLike& target) {
  Array wanted = target.array(input.dtype());
  if (input.shape() == wanted.shape()) return wanted;
  throw ShapeError(
      message("the input has shape {}, but the target {}", input.shape(), wanted.shape()));
}

Array dense(const Array& x, const Array& weight, const OptionalArray& bias) {
  Shape shape = sub_shape(x.shape(), 0, leading_axes(x, {weight.shape(1)}));
  const Array rows = prim::reshape(x, {element_count(shape), weight.shape(1)});
  // This way round, the weight's gradient has the weight's layout, which the optimizer reads
  // fastest.
  const Array product = prim::matmul(weight, rows.T()).T();
  shape.push_back(weight.shape(0));
  return prim::reshape(bias.has_value() ? product + bias : product, shape);
}

Array peak_of(const Array& x, const Dims& axes) {
  const Reduction reduction = x.size() == 0 ? Reduction::kSum : Reduction::kMax;
  return prim::stop_gradient(prim::reduce(reduction, x, axes, /*keepdims=*/true));
}

int leading_axes(const Array& x, const Shape& trailing) {
  const int leading = x.ndim() - trailing.size();
  if (leading < 0 || sub_shape(x.shape(), leading, x.ndim()) != trailing) {
    throw ShapeError(message("the input's shape must end in {}, got {}", trailing, x.shape()));
  }
  return leading;
}

Dims axes_from(int first, const Array& x) {
  Dims axes;
  for (int axis = first; axis < x.ndim(); ++axis) axes.push_back(axis);
  return axes;
}

int64_t at_least(int64_t lowest, const char* name, int64_t value) {
  if (value >= lowest) return value;
  throw ValueError(message("{} must be at least {}, got {}", name, lowest, value));
}

double in_range(double low, double high, const char* name, double value) {
  if (value >= low && value < high) return value;
  throw ValueError(message("{} must be in [{}, {}), got {}", name, low, high, value));
}

double check_probability(double value, const char* name) {
  if (value >= 0 && value <= 1) return value;
  throw ValueError(message("{} must be in [0, 1], got {}", name, value));
}

Array checked_indices(const Array& indices, int64_t count) {
  if (!is_integer(indices.dtype())) {
    throw DTypeError(message("indices must be integers, got {}", indices.dtype()));
  }
  return prim::check_range(indices, {0, count - 1, RangeCheck::Kind::kIndexError,
                                     "index {value} is not in [0, {size})"});
}

Array initial_weights(const Shape& shape, int64_t fan_in) {
  const double bound = 1 / std::sqrt(static_cast<double>(std::max<int64_t>(fan_in, 1)));
  return contiguous(global_generator().uniform(shape, {.low = -bound, .high = bound}));
}

}  // namespace weft::detail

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

#include "weft/array/prim/common_type.h"

#include "weft/array/context.h"
#include "weft/array/ir/node.h"
#include "weft/array/prim/complex.h"
#include "weft/array/prim/exact.h"
#include "weft/array/prim/literal.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/overflow.h"
#include "weft/array/prim/traced_number.h"
#include "weft/array/types/message.h"

namespace weft::detail::prim {
namespace {

bool is_untyped_float(const ArrayLike& x) {
  return (x.if_list() != nullptr || is_number(x)) && is_inexact(dtype_of(x));
}

}  // namespace

Promotion& include(Promotion& promotion, const ArrayLike& operand) {
  if (const Scalar* number = operand.if_scalar()) return promotion.add(*number);
  if (operand.if_list() != nullptr) {
    Literal(operand).join(promotion);
    return promotion;
  }
  const Array& array = *operand.if_array();
  if (node_of(array)->weak) return promotion.at_least_float().add_long_fractions();
  if (unrounded_of(*node_of(array))) return promotion.at_least_default_float().add_long_fractions();
  if (is_integer(array.dtype()) && array.ndim() > 0) {
    include_axes(promotion, array.dtype(),
                 is_container(operand) ? current_device() : array.device());
  }
  return promotion.add(array.dtype());
}

Promotion& include_as_array(Promotion& promotion, const ArrayLike& operand) {
  if (is_number(operand)) promotion.add_default(dtype_of(operand));
  const Scalar* number = operand.if_scalar();
  if (number != nullptr && may_be_an_integer(*number) && !number->is_float32()) {
    promotion.add_long_integers();
  }
  return include(promotion, operand);
}

void include_axes(Promotion& promotion, DType dtype, Device device) {
  if (widest_float(device) != float64) promotion.forbid_float64();
  if (dtype.itemsize() == 8) promotion.prefer_float64();
}

Promotion promotion_of_arrays(const Arrays& operands) {
  Promotion promotion;
  for (const ArrayLike& operand : operands.items()) include_as_array(promotion, operand);
  return promotion;
}

Array as_array(const ArrayLike& x, DType floats) {
  return is_untyped_float(x) && is_inexact(floats) ? x.array(floats) : x.array();
}

std::vector<Array> as_arrays(const Arrays& operands) {
  // Arrays that are only listed together, as by `meshgrid`, need have no dtype in common.
  Promotion numbers;
  for (const ArrayLike& operand : operands.items()) {
    if (!is_opaque(real_dtype(dtype_of(operand)))) include_as_array(numbers, operand);
  }
  std::vector<Array> arrays;
  arrays.reserve(operands.items().size());
  for (const ArrayLike& operand : operands.items()) {
    arrays.push_back(as_array(operand, numbers.result()));
  }
  return arrays;
}

DType computing_dtype(ScalarOp op, std::initializer_list<const ArrayLike*> operands,
                      std::optional<DType> requested) {
  Promotion promotion;
  for (const ArrayLike* operand : operands) include(promotion, *operand);
  if (!requested) return promotion.result_for(op);

  const bool is_comparison = info(op).rule == TypeRule::kComparison;
  if (*requested != (is_comparison ? bool_ : Promotion().add(*requested).result_for(op))) {
    throw DTypeError(message("cannot give a result of dtype {}", *requested));
  }
  if (is_comparison) return promotion.result();
  for (const ArrayLike* operand : operands) {
    const Scalar* weak = operand->if_scalar();
    check_same_kind(
        weak != nullptr ? Promotion().add(*requested).add(*weak).result() : dtype_of(*operand),
        *requested);
  }
  return *requested;
}

CommonType::CommonType(const Promotion& promotion)
    : result_(promotion.result()), working_(result_) {
  if (!promotion.is_rounded_by(result_)) return;
  working_ = widest_float(current_device());
  lacks_digits_ = working_ != float64;
}

Array CommonType::operand(const ArrayLike& x) const {
  return lacks_digits_ ? convert_exactly(x, working_) : x.array(working_);
}

Array CommonType::typed(const ArrayLike& x) const {
  return is_untyped_float(x) && is_inexact(working_) ? operand(x) : x.array();
}

Array CommonType::round(const Array& x) const { return narrow_checked(x, result_); }

Array unrounded(const ArrayLike& x) {
  return x.if_list() == nullptr ? x.array() : CommonType(promotion_of(x)).typed(x);
}

Array round_for(const ArrayLike& x, Array result) {
  if (x.if_list() == nullptr || real_dtype(result.dtype()) != float64) return result;
  const CommonType type(promotion_of(x));
  if (type.working() != float64) return result;
  return on_parts(result, [&](const Array& part) { return type.round(part); });
}

}  // namespace weft::detail::prim

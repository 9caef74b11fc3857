#include "weft/ops/math/ufunc.h"

#include "weft/ops/common/convert.h"

namespace weft::detail {

DType ufunc_dtype(ScalarOp op, std::initializer_list<const ArrayLike*> operands,
                  std::optional<DType> requested) {
  Promotion promotion;
  if (!requested) {
    for (const ArrayLike* operand : operands) prim::include(promotion, *operand);
    return promotion.result_for(op);
  }
  if (promotion.add(*requested).result_for(op) != *requested) {
    throw DTypeError(message("cannot give a result of dtype {}", *requested));
  }
  for (const ArrayLike* operand : operands) {
    const Scalar* weak = operand->if_scalar();
    check_same_kind(
        weak != nullptr ? Promotion(promotion).add(*weak).result() : operand->array().dtype(),
        *requested);
  }
  return *requested;
}

Array operand_for(ScalarOp op, const ArrayLike& x, std::optional<DType> requested) {
  return x.array(ufunc_dtype(op, {&x}, requested));
}

std::array<Array, 2> operands_for(ScalarOp op, const ArrayLike& x1, const ArrayLike& x2,
                                  std::optional<DType> requested) {
  const DType dtype = ufunc_dtype(op, {&x1, &x2}, requested);
  return {array_beside(x2, x1, dtype), array_beside(x1, x2, dtype)};
}

}  // namespace weft::detail

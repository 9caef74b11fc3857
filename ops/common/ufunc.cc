#include "weft/ops/common/ufunc.h"

#include "weft/ops/common/convert.h"

namespace weft::detail {

Array operand_for(ScalarOp op, const ArrayLike& x, std::optional<DType> requested) {
  return x.array(prim::computing_dtype(op, {&x}, requested));
}

std::array<Array, 2> operands_for(ScalarOp op, const ArrayLike& x1, const ArrayLike& x2,
                                  std::optional<DType> requested) {
  const DType dtype = prim::computing_dtype(op, {&x1, &x2}, requested);
  return {array_beside(x2, x1, dtype), array_beside(x1, x2, dtype)};
}

}  // namespace weft::detail

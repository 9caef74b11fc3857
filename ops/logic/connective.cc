#include "weft/ops/logic/connective.h"

#include "weft/ops/common/convert.h"
#include "weft/ops/common/ufunc.h"
#include "weft/ops/logic/predicate.h"

namespace weft {
namespace {

using namespace detail;
using enum ScalarOp;

template <ScalarOp kOp>
Array on_truths(const ArrayLike& x1, const ArrayLike& x2, std::optional<DType> dtype) {
  check_gives_bool(dtype);
  return prim::map(kOp, array_beside(x2, x1, bool_), array_beside(x1, x2, bool_));
}

Array is_false(const ArrayLike& x, std::optional<DType> dtype) {
  return on_truths<kEqual>(x, false, dtype);
}

}  // namespace

WEFT_BINARY_UFUNC(logical_and, on_truths<kBitwiseAnd>)
WEFT_BINARY_UFUNC(logical_or, on_truths<kBitwiseOr>)
WEFT_BINARY_UFUNC(logical_xor, on_truths<kBitwiseXor>)
WEFT_UNARY_UFUNC(logical_not, is_false)

}  // namespace weft

#include "weft/ops/logic/compare.h"

#include "weft/ops/common/ufunc.h"

namespace weft {
namespace {

using namespace detail;
using enum ScalarOp;

template <ScalarOp kOp>
Array mirrored(const ArrayLike& x1, const ArrayLike& x2, std::optional<DType> dtype) {
  return prim::map(kOp, x2, x1, dtype);
}

}  // namespace

WEFT_BINARY_UFUNC(equal, kEqual)
WEFT_BINARY_UFUNC(not_equal, kNotEqual)
WEFT_BINARY_UFUNC(less, kLess)
WEFT_BINARY_UFUNC(less_equal, kLessEqual)
WEFT_BINARY_UFUNC(greater, mirrored<kLess>)
WEFT_BINARY_UFUNC(greater_equal, mirrored<kLessEqual>)

}  // namespace weft

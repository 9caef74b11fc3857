#include "weft/ops/math/trigonometric.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_UNARY_ROW(sin),      WEFT_UNARY_ROW(cos),     WEFT_UNARY_ROW(tan),
    WEFT_UNARY_ROW(arcsin),   WEFT_UNARY_ROW(arccos),  WEFT_UNARY_ROW(arctan),
    WEFT_BINARY_ROW(arctan2), WEFT_BINARY_ROW(hypot),  WEFT_UNARY_ROW(sinh),
    WEFT_UNARY_ROW(cosh),     WEFT_UNARY_ROW(tanh),    WEFT_UNARY_ROW(arcsinh),
    WEFT_UNARY_ROW(arccosh),  WEFT_UNARY_ROW(arctanh), WEFT_UNARY_ROW(deg2rad),
    WEFT_UNARY_ROW(radians),  WEFT_UNARY_ROW(rad2deg),
};

}  // namespace
}  // namespace weft::detail::registry

#include "weft/ops/math/exponential.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_UNARY_ROW(exp),   WEFT_UNARY_ROW(exp2),       WEFT_UNARY_ROW(expm1),
    WEFT_UNARY_ROW(log),   WEFT_UNARY_ROW(log2),       WEFT_UNARY_ROW(log10),
    WEFT_UNARY_ROW(log1p), WEFT_BINARY_ROW(logaddexp), WEFT_BINARY_ROW(logaddexp2),
    WEFT_UNARY_ROW(erf),
};

}  // namespace
}  // namespace weft::detail::registry

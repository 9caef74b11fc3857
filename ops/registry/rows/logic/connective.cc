#include "weft/ops/logic/connective.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_BINARY_ROW(logical_and).not_differentiable(),
    WEFT_BINARY_ROW(logical_or).not_differentiable(),
    WEFT_BINARY_ROW(logical_xor).not_differentiable(),
    WEFT_UNARY_ROW(logical_not).not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry

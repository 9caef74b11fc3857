#include "weft/ops/logic/compare.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_BINARY_ROW(equal).not_differentiable(),
    WEFT_BINARY_ROW(greater).not_differentiable(),
    WEFT_BINARY_ROW(greater_equal).not_differentiable(),
    WEFT_BINARY_ROW(less).not_differentiable(),
    WEFT_BINARY_ROW(less_equal).not_differentiable(),
    WEFT_BINARY_ROW(not_equal).not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry

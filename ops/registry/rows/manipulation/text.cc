#include "weft/ops/manipulation/text.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(array_str, "a, *, max_line_width=None, precision=None, suppress_small=None", ArrayLike,
             ArrayStrOptions)
        .not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry

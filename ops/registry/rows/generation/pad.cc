#include "weft/ops/generation/pad.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(pad,
             "array, pad_width, mode='constant', *, stat_length=None, constant_values=None, "
             "end_values=None, reflect_type=None",
             ArrayLike, ArrayLike, std::string_view, PadOptions)
        .differentiable_only_in({"array", "constant_values", "end_values"}),
};

}  // namespace
}  // namespace weft::detail::registry

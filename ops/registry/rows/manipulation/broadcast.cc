#include "weft/ops/manipulation/broadcast.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(broadcast_arrays, "args", Arrays).view(),
    WEFT_ROW(broadcast_to, "array, shape", ArrayLike, Ints).view(),
    WEFT_ROW(sliding_window_view, "x, window_shape, axis=None", ArrayLike, Ints, Axes).view(),
};

}  // namespace
}  // namespace weft::detail::registry

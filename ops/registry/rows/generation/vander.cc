#include "weft/ops/generation/vander.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(vander, "x, N=None, *, increasing=False", ArrayLike, OptionalInt, VanderOptions),
};

}  // namespace
}  // namespace weft::detail::registry

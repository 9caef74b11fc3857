#include "weft/ops/math/convolve.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {

namespace {

const Rows kRows = {
    WEFT_ROW(convolve, "a, v, mode='full'", ArrayLike, ArrayLike, std::string_view),
    WEFT_ROW(correlate, "a, v, mode='valid'", ArrayLike, ArrayLike, std::string_view),
};

}  // namespace
}  // namespace weft::detail::registry

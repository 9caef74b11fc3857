#include "weft/ops/generation/window.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(bartlett, "M", Int),
    WEFT_ROW(blackman, "M", Int),
    WEFT_ROW(hamming, "M", Int),
    WEFT_ROW(hanning, "M", Int),
};

}  // namespace
}  // namespace weft::detail::registry

#include "weft/ops/math/einsum.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {

namespace {

const Rows kRows = {
    WEFT_ROW(einsum, "subscripts, operands", std::string_view, Arrays),
};

}  // namespace
}  // namespace weft::detail::registry

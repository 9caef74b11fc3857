#include "weft/ops/manipulation/split.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    WEFT_ROW(array_split, "ary, indices_or_sections, axis=0", ArrayLike, Ints, Int).view(),
    WEFT_ROW(dsplit, "ary, indices_or_sections", ArrayLike, Ints).view(),
    WEFT_ROW(hsplit, "ary, indices_or_sections", ArrayLike, Ints).view(),
    WEFT_ROW(split, "ary, indices_or_sections, axis=0", ArrayLike, Ints, Int).view(),
    WEFT_ROW(vsplit, "ary, indices_or_sections", ArrayLike, Ints).view(),
};

}  // namespace
}  // namespace weft::detail::registry

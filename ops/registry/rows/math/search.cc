#include "weft/ops/math/search.h"

#include "weft/ops/registry/row.h"
#include "weft/ops/registry/rows/common/per_axis.h"

namespace weft::detail::registry {

template <>
struct Reader<IndexModes> {
  static constexpr Kinds kKinds = kString | kList;
  static IndexModes read(const Value& value) {
    if (value.if_list() != nullptr) return Reader<std::vector<std::string>>::read(value);
    return Reader<std::string_view>::read(value);
  }
};

namespace {

const Rows kRows = {
    WEFT_ROW(searchsorted, "a, v, side='left', *, sorter=None", ArrayLike, ArrayLike,
             std::string_view, SearchSortedOptions)
        .not_differentiable(),
    WEFT_ROW(digitize, "x, bins, *, right=False", ArrayLike, ArrayLike, DigitizeOptions)
        .not_differentiable(),
    WEFT_ROW(ravel_multi_index, "multi_index, dims, mode='raise'", PerAxis, Ints, IndexModes)
        .not_differentiable(),
};

}  // namespace
}  // namespace weft::detail::registry

#pragma once

#include <optional>
#include <string_view>

#include "weft/array/array.h"

// Writes that change their argument in NumPy, and here return the new array. The values are cast to
// its dtype. Except in `put_along_axis`, they are flattened, and repeated if there are too few.
namespace weft {

// `a` with `v` at the C-order positions `ind`. `mode` is as in `take`.
[[nodiscard]] Array put(const ArrayLike& a, const ArrayLike& ind, const ArrayLike& v,
                        std::string_view mode = "raise");

// `arr` with `values`, which broadcast, at the elements that `take_along_axis` would read.
[[nodiscard]] Array put_along_axis(const ArrayLike& arr, const ArrayLike& indices,
                                   const ArrayLike& values, std::optional<Int> axis);

// `a` with the element of `values` at the same C-order position wherever `mask` is true.
[[nodiscard]] Array putmask(const ArrayLike& a, const ArrayLike& mask, const ArrayLike& values);

// `arr` with one of `vals` after another wherever `mask` is true: the inverse of `extract`.
[[nodiscard]] Array place(const ArrayLike& arr, const ArrayLike& mask, const ArrayLike& vals);

// `a` with `val` on its main diagonal. More than two axes must have one extent. With `wrap`, the
// diagonal of a tall matrix starts again after each gap of one row.
[[nodiscard]] Array fill_diagonal(const ArrayLike& a, const ArrayLike& val, bool wrap = false);

}  // namespace weft

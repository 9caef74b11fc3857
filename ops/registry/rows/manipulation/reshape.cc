#include "weft/ops/manipulation/reshape.h"

#include <algorithm>

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

using ArrayOrArrays = OneOf<kArray | kArrays>;

// A list that holds an array stands for several arguments. One of numbers alone is one array.
template <Array (*kFunction)(const ArrayLike&)>
constexpr auto kEach = [](const ArrayOrArrays& a) {
  if (a.if_list() == nullptr || std::ranges::none_of(*a.if_list(), &Value::if_array)) {
    return ArrayOrArrays{kFunction(read<ArrayLike>(a))};
  }
  return ArrayOrArrays{to_value(map_arrays(kFunction, read<Arrays>(a)))};
};

const Rows kRows = {
    row<"a", ArrayOrArrays>("atleast_1d", kEach<atleast_1d>).view(),
    row<"a", ArrayOrArrays>("atleast_2d", kEach<atleast_2d>).view(),
    row<"a", ArrayOrArrays>("atleast_3d", kEach<atleast_3d>).view(),
    WEFT_ROW(expand_dims, "a, axis", ArrayLike, Ints).view(),
    WEFT_ROW(ravel, "a", ArrayLike).view(),
    WEFT_ROW(reshape, "a, shape", ArrayLike, Ints).view(),
    WEFT_ROW(size, "a, axis=None", ArrayLike, Axes).not_differentiable(),
    WEFT_ROW(squeeze, "a, axis=None", ArrayLike, Axes).view(),
};

}  // namespace
}  // namespace weft::detail::registry

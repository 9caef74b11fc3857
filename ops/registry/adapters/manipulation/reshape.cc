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

const Rows kRows([] {
  add_row("atleast_1d", kEach<atleast_1d>, {"a"});
  add_row("atleast_2d", kEach<atleast_2d>, {"a"});
  add_row("atleast_3d", kEach<atleast_3d>, {"a"});
});

}  // namespace
}  // namespace weft::detail::registry

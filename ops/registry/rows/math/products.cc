#include "weft/ops/math/products.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {

template <>
struct Reader<AxisPairs> {
  static constexpr Kinds kKinds = kInteger | kList;
  static AxisPairs read(const Value& value) {
    if (value.if_list() == nullptr) return Reader<Int>::read(value).value;
    const auto [of_a, of_b] = Reader<std::pair<Ints, Ints>>::read(value);
    return {of_a, of_b};
  }
};

namespace {

const Rows kRows = {
    WEFT_BINARY_ROW(matmul),
    WEFT_ROW(dot, "a, b", ArrayLike, ArrayLike),
    WEFT_ROW(inner, "a, b", ArrayLike, ArrayLike),
    WEFT_ROW(outer, "a, b", ArrayLike, ArrayLike),
    WEFT_ROW(kron, "a, b", ArrayLike, ArrayLike),
    WEFT_ROW(cross, "a, b, *, axisa=-1, axisb=-1, axisc=-1, axis=None", ArrayLike, ArrayLike,
             CrossOptions),
    WEFT_ROW(tensordot, "a, b, axes=2", ArrayLike, ArrayLike, AxisPairs),
    WEFT_ROW(matrix_power, "a, n", ArrayLike, Int),
    WEFT_ROW(multi_dot, "arrays", Arrays),
};

}  // namespace
}  // namespace weft::detail::registry

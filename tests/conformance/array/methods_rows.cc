#include "weft/array/array.h"
#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows = {
    row<"a, dtype", ArrayLike, DType>(
        "ndarray.astype", [](const ArrayLike& a, DType dtype) { return a.array().astype(dtype); }),
    row<"a, dtype", ArrayLike, DType>(
        "ndarray.view", [](const ArrayLike& a, DType dtype) { return a.array().view(dtype); }),
    row<"a, shape", ArrayLike, Ints>(
        "ndarray.reshape",
        [](const ArrayLike& a, const Ints& shape) { return a.array().reshape(shape); }),
    row<"a", ArrayLike>("ndarray.transpose", [](const ArrayLike& a) { return a.array().T(); }),
    row<"a, position", ArrayLike, Int>(
        "ndarray.item",
        [](const ArrayLike& a, Int position) { return a.array().item<int64_t>(position); }),
};

}  // namespace
}  // namespace weft::detail::registry

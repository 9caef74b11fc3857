#include "weft/array/array.h"
#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

const Rows kRows([] {
  add_row("ndarray.astype", [](const ArrayLike& a, DType dtype) { return a.array().astype(dtype); },
          {"a", "dtype"});
  add_row("ndarray.view", [](const ArrayLike& a, DType dtype) { return a.array().view(dtype); },
          {"a", "dtype"});
  add_row("ndarray.reshape",
          [](const ArrayLike& a, const Ints& shape) { return a.array().reshape(shape); },
          {"a", "shape"});
  add_row("ndarray.transpose", [](const ArrayLike& a) { return a.array().T(); }, {"a"});
  add_row("ndarray.item",
          [](const ArrayLike& a, Int position) { return a.array().item<int64_t>(position); },
          {"a", "position"});
});

}  // namespace
}  // namespace weft::detail::registry

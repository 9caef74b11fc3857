// The functions that take callbacks, with callbacks that a case chooses by name.

#include <string_view>
#include <vector>

#include "weft/ops/generation/generation.h"
#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

constexpr auto kFromFunction = [](std::string_view name, const Ints& shape, OptionalDType dtype) {
  if (name == "less")
    return fromfunction([](const auto& i, const auto& j) { return i < j; }, shape);
  return fromfunction([](const std::vector<Array>& all) { return all.back(); }, shape,
                      {.dtype = dtype});
};

constexpr auto kMaskIndices = [](Int n, std::string_view name, Int k) {
  return mask_indices(n, name == "triu" ? triu : tril, k);
};

const Rows kRows([] {
  add_row("fromfunction", kFromFunction, {"function", "shape", {"dtype", none}});
  add_row("mask_indices", kMaskIndices, {"n", "mask_func", {"k", 0}});
});

}  // namespace
}  // namespace weft::detail::registry

// NumPy's functions that call a function.

#include "weft/ops/generation/from_function.h"
#include "weft/ops/manipulation/apply.h"
#include "weft/ops/registry/generated/options.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/exchange.h"

namespace weft::detail::registry {
namespace {

// The result may be a number or a list, as well as an array.
auto giving_array(Callback callback) {
  return [callback = std::move(callback)](const auto&... arguments) {
    return read<ArrayLike>(callback({arguments...}));
  };
}

}  // namespace

template <>
struct Reader<Piece> {
  static constexpr Kinds kKinds = kFloat | kCallback;
  static Piece read(const Value& value) {
    if (value.if_number() != nullptr) return Reader<double>::read(value);
    return giving_array(Reader<Callback>::read(value));
  }
};

namespace {

const Rows kRows([] {
  add_row("apply_along_axis",
          [](const Callback& func1d, Int axis, const ArrayLike& arr) {
            return apply_along_axis(giving_array(func1d), axis, arr);
          },
          {"func1d", "axis", "arr"});
  add_row("apply_over_axes",
          [](const Callback& func, const ArrayLike& a, const Ints& axes) {
            return apply_over_axes(giving_array(func), a, axes);
          },
          {"func", "a", "axes"});
  add_row("piecewise", piecewise, {"x", "condlist", "funclist"});
  add_row("fromfunction",
          [](const Callback& function, const Ints& shape, const DTypeOptions& options) {
            const auto of_indices = [&](const std::vector<Array>& indices) {
              return read<ArrayLike>(function(std::vector<Value>(indices.begin(), indices.end())));
            };
            return fromfunction(of_indices, shape, options);
          },
          {"function", "shape"});
  add_row("mask_indices",
          [](Int n, const Callback& mask_func, Int k) {
            return mask_indices(n, giving_array(mask_func), k);
          },
          {"n", "mask_func", {"k", 0}});
});

}  // namespace
}  // namespace weft::detail::registry

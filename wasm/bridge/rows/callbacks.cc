// NumPy's functions that call a function.

#include "weft/ops/manipulation/apply.h"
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
});

}  // namespace
}  // namespace weft::detail::registry

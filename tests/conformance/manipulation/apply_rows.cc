// The functions that take callbacks, with callbacks that a case chooses by name.

#include <string_view>
#include <vector>

#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

constexpr auto kAlongAxis = [](std::string_view name, Int axis, const ArrayLike& arr) {
  const auto function = [name](const Array& v) {
    if (name == "first") return v(0);
    if (name == "reversed") return flip(v);
    return name == "table" ? v(slice(2), newaxis) < v(slice(3)) : flatnonzero(v);
  };
  return apply_along_axis(function, axis, arr);
};

constexpr auto kOverAxes = [](std::string_view name, const ArrayLike& a, const Ints& axes) {
  const auto function = [name](const Array& x, int axis) {
    if (name == "first") return take(x, 0, axis);
    return name == "reversed" ? flip(x, axis) : ravel(x);
  };
  return apply_over_axes(function, a, axes);
};

Piece to_piece(const Value& value) {
  if (value.if_string() == nullptr) return read<double>(value);
  if (*value.if_string() == "double") return [](const Array& x) { return x + x; };
  if (*value.if_string() == "half") return [](const Array& x) { return x / 2; };
  if (*value.if_string() == "reversed") return [](const Array& x) { return flip(x); };
  return [](const Array&) { return 3; };
}

constexpr auto kPiecewise = [](const ArrayLike& x, const Arrays& condlist,
                               const OneOf<kList>& funclist) {
  std::vector<Piece> pieces;
  for (const Value& item : items_of(funclist)) pieces.push_back(to_piece(item));
  return piecewise(x, condlist, pieces);
};

const Rows kRows([] {
  add_row("apply_along_axis", kAlongAxis, {"func1d", "axis", "arr"});
  add_row("apply_over_axes", kOverAxes, {"func", "a", "axes"});
  add_row("piecewise", kPiecewise, {"x", "condlist", "funclist"});
});

}  // namespace
}  // namespace weft::detail::registry

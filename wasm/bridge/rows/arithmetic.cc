// JavaScript cannot write `2.0`, so a whole number may be meant as either. These rows stand in for
// the plain ones when given such a number, and keep `pixels * 2` from wrapping where `* 2.1` would
// not.

#include "weft/ops/math/arithmetic.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

ArrayLike widened(const ArrayLike& x, const UfuncOptions& options) {
  const Array* array = x.if_array();
  const bool is_narrow =
      array != nullptr && is_integer(array->dtype()) && array->dtype().itemsize() < 4;
  return is_narrow && !options.dtype ? array->astype(int32) : x;
}

template <Array (*kUfunc)(const ArrayLike&, const ArrayLike&, const UfuncOptions&)>
auto widening_row(const char* name) {
  return row<"x1, x2, *, dtype=None", ArrayLike, ArrayLike, UfuncOptions>(
      name, [](const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
        return kUfunc(widened(x1, options), widened(x2, options), options);
      });
}

const Rows kRows = {
    widening_row<add>("js.add"),
    widening_row<subtract>("js.subtract"),
    widening_row<multiply>("js.multiply"),
    widening_row<power>("js.power"),
};

}  // namespace
}  // namespace weft::detail::registry

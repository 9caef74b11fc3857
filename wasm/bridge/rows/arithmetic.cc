// JavaScript cannot write `2.0`, so a whole number may be meant as either. These rows stand in for
// the plain ones when given such a number, and keep `pixels * 2` from wrapping where `* 2.1` would
// not.

#include "weft/ops/math/arithmetic.h"

#include "weft/ops/registry/generated/options.h"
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
Array widening(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  return kUfunc(widened(x1, options), widened(x2, options), options);
}

const Rows kRows([] {
  add_row("js.add", widening<add>, {"x1", "x2"});
  add_row("js.subtract", widening<subtract>, {"x1", "x2"});
  add_row("js.multiply", widening<multiply>, {"x1", "x2"});
  add_row("js.power", widening<power>, {"x1", "x2"});
});

}  // namespace
}  // namespace weft::detail::registry

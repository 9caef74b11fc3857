#include "weft/array/make.h"

#include "weft/ops/registry/row.h"

namespace weft::detail::registry {
namespace {

// Python's `[start,] stop`: a lone bound is the stop, whether it comes first or by that name.
constexpr auto kArange = [](const OptionalArray& start, const OptionalArray& stop,
                            const ArrayLike& step, OptionalDType dtype) {
  if (start.has_value() && stop.has_value()) return arange(start, stop, step, dtype);
  if (!start.has_value() && !stop.has_value()) throw DTypeError("arange: needs a value for stop");
  return arange(0, stop.has_value() ? stop : start, step, dtype);
};

const Rows kRows = {
    row<"start=None, stop=None, step=1, dtype=None", OptionalArray, OptionalArray, ArrayLike,
        OptionalDType>("arange", kArange)
        .shape_depends_on_data()
        .differentiable_only_in({"start", "step"}),
    WEFT_ROW(array, "object, dtype=None, *, ndmin=0", ArrayLike, OptionalDType, ArrayOptions),
    WEFT_ROW(full, "shape, fill_value, dtype=None", Ints, ArrayLike, OptionalDType),
    WEFT_ROW(ones, "shape, dtype=None", Ints, OptionalDType),
    WEFT_ROW(zeros, "shape, dtype=None", Ints, OptionalDType),
};

}  // namespace
}  // namespace weft::detail::registry

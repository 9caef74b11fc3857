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

const Rows kRows([] {
  add_row("arange", kArange, {{"start", none}, {"stop", none}, {"step", 1}, {"dtype", none}});
});

}  // namespace
}  // namespace weft::detail::registry

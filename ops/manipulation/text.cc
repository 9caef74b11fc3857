#include "weft/ops/manipulation/text.h"

#include "weft/array/prim.h"
#include "weft/array/print/print.h"

namespace weft {

std::string array_str(const ArrayLike& a, const ArrayStrOptions& options) {
  const detail::OpScope scope("array_str");
  detail::PrintOptions print;
  print.max_line_width = options.max_line_width.value_or(print.max_line_width);
  print.precision = options.precision.value_or(print.precision);
  print.suppress_small = options.suppress_small.value_or(print.suppress_small);
  return detail::format_array(a.array(), print);
}

}  // namespace weft

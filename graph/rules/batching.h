#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "weft/array/array.h"

namespace weft::detail {

using LeafFunction = std::function<std::vector<Array>(std::span<const Array>)>;

// The results of `function` for each position along the first axis of `batches`, stacked along a
// first axis. Those axes have the extent `size`. Its effects happen once for each position.
//
// The function runs once, on placeholders. Its record is then replayed with a rule for each
// primitive, which builds ordinary nodes, so an enclosing transform can trace this.
std::vector<Array> map_over_first_axis(const LeafFunction& function, std::span<const Array> batches,
                                       int64_t size);

Shape prepended(int64_t extent, Shape shape);

}  // namespace weft::detail

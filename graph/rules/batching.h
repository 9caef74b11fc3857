#pragma once

#include <functional>
#include <span>
#include <vector>

#include "weft/array/array.h"

namespace weft::detail {

using LeafFunction = std::function<std::vector<Array>(std::span<const Array>)>;

// The results of `function` for each position along the first axis of `batches`, stacked along a
// first axis. `batches` is not empty, and those axes have one extent.
//
// The function runs once, on placeholders. Its record is then replayed with a rule for each
// primitive, which builds ordinary nodes, so an enclosing transform can trace this.
std::vector<Array> map_over_first_axis(const LeafFunction& function,
                                       std::span<const Array> batches);

// Makes `value` one more result of the innermost such call, if there is one. `use` gets its batch
// when that call ends.
void add_mapped_result(Array value, std::function<void(const Array&)> use);

// Whether this is inside such a call on an empty batch, so that what is traced will never run.
bool is_mapping_nothing();

Shape prepended(int64_t extent, Shape shape);

}  // namespace weft::detail

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "weft/array/core/stage.h"

namespace weft::detail {

// Launches [begin, end), which can run as `passes`.
struct RowGroup {
  size_t begin;
  size_t end;
  RowPasses passes;
};

// Finds the runs of two or more launches that share the rows of a reduction among them. The groups
// are disjoint and in order.
std::vector<RowGroup> find_row_groups(std::span<const Launch> launches);

}  // namespace weft::detail

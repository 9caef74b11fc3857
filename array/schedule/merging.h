#pragma once

#include "weft/array/schedule/draft.h"

namespace weft::detail {

// Merges nearby passes over one domain that share data: maps into a map with several outputs,
// reductions of the same axes into one with several, and a map into the only reduction that reads
// it. A value that then stays within its pass is no longer stored.
void merge_passes(Draft& draft);

// Makes a map that reads a product element by element the epilogue of that product. If nothing
// else needs the product, it is local, or is computed in the map's output.
void attach_epilogues(Draft& draft);

}  // namespace weft::detail

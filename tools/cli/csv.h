#pragma once

#include <string>

#include "weft/tools/cli/array_file.h"

namespace weft::detail::cli {

// Writes one array of up to two axes, or several vectors as columns under their keys. Each number
// is exact when it is read as a float64 or, if it is an integer, as its own dtype.
void write_csv(const std::string& path, const ArrayMap& arrays);

}  // namespace weft::detail::cli

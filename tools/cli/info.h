#pragma once

#include <string>

#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {

// Prints the summary of each array that can be read, and reports the others.
ExitStatus print_summaries(const std::string& path);

}  // namespace weft::detail::cli

#pragma once

#include <span>
#include <string>

#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {

// Prints the digest of each file that can be read, as sha256sum would, and reports the others.
ExitStatus print_digests(std::span<const std::string> paths);

}  // namespace weft::detail::cli

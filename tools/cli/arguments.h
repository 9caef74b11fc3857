#pragma once

#include <span>
#include <string>
#include <vector>

#include "weft/ops/registry/function.h"

namespace weft::detail::cli {

struct CallArguments {
  std::vector<registry::Value> positional;
  std::vector<registry::Keyword> keywords;
};

// Reads `ARG... KEY=ARG...`. An ARG is the path of a .npy file, which is loaded; JSON, in which a
// string that ends in .npy is such a path; `nan`, `inf` or `-inf`; or else a bare string.
CallArguments parse_arguments(std::span<const std::string> words);

}  // namespace weft::detail::cli

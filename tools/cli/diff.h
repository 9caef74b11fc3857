#pragma once

#include <string>

#include "weft/tools/cli/terminal.h"

namespace weft::detail::cli {

struct Diff {
  std::string a;
  std::string b;
  double rtol = 0;
  double atol = 0;
};

// Prints a line for each difference between two files in keys, dtypes, shapes or values.
ExitStatus run(const Diff& diff);

}  // namespace weft::detail::cli

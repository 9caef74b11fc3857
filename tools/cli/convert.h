#pragma once

#include <optional>
#include <string>

#include "weft/io/text_options.h"

namespace weft::detail::cli {

struct Convert {
  std::string input;
  std::string output;
  std::optional<std::string> format;  // Such as "npz". By default, the output's suffix.
  std::optional<std::string> key;     // The only array to take from an archive.
  LoadtxtOptions table = {.ndmin = 2};
  std::optional<std::string> table_flag;  // A flag that was given, and that only a table can obey.
};

// Reads all of the input, and only then writes, so the two may be the same file.
void run(const Convert& convert);

}  // namespace weft::detail::cli

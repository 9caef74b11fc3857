#pragma once

#include <optional>
#include <string>

namespace weft::detail::cli {

struct Draw {
  std::string function;  // "rgb", "chans" or "plt".
  std::string input;
  std::string output;
  std::optional<std::string> key;
};

// Saves a picture of one array of a file.
void run(const Draw& draw);

}  // namespace weft::detail::cli

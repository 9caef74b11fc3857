#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace weft::detail::cli {

struct Call {
  std::string name;
  std::vector<std::string> arguments;
  std::optional<std::string> output;
  std::string device = "cpu";
  std::string precision = "single";
};

// Calls a function of the registry, and saves its results or prints one after another.
void run(const Call& call, std::ostream& out);

}  // namespace weft::detail::cli

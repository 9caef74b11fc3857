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
  bool explain = false;
  bool profile = false;
};

// Calls a function of the registry, and saves its results or prints one after another. With
// `explain`, prints the call's plan instead. With `profile`, also writes a profile to `log`.
void run(const Call& call, std::ostream& out, std::ostream& log);

}  // namespace weft::detail::cli

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::detail {

// A program that draws for weft, and that the user installs.
struct Program {
  const char* name;      // Looked for on the PATH,
  const char* variable;  // unless this environment variable names another.
  const char* package;   // What to install if it cannot be started, and how.
};

struct Drawing {
  std::string picture;   // Standard output, which is never empty.
  std::string warnings;  // Standard error.
};

// Runs `program`, without a shell, on `source` as its standard input. Any failure is an IoError.
Drawing draw_with(const Program& program, std::vector<std::string> arguments,
                  std::string_view source);

}  // namespace weft::detail

#include "weft/tools/cli/terminal.h"

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "weft/array/base/error.h"
#include "weft/system/unicode.h"

namespace weft::detail::cli {

std::string printable(std::string_view text) { return io::escape(text, std::string::npos); }

void report(std::string_view text) { std::cerr << "weft: " + printable(text) + '\n'; }

bool prints_to_terminal() { return isatty(STDOUT_FILENO) != 0; }

bool prints_in_color() {
  const char* no_color = std::getenv("NO_COLOR");
  return prints_to_terminal() && (no_color == nullptr || *no_color == '\0');
}

Output binary_output(const std::string& path) {
  if (path != kStandardStream) return path;
  if (prints_to_terminal()) throw ValueError("binary data cannot go to a terminal; redirect it");
  return std::cout;
}

}  // namespace weft::detail::cli

#pragma once

#include <string>
#include <string_view>

#include "weft/io/npy.h"

namespace weft::detail::cli {

enum class ExitStatus { kSuccess, kDifferent, kError };

// The path that stands for standard input or output.
inline constexpr std::string_view kStandardStream = "-";

// Someone else's text, with escapes for control and direction characters and for bad UTF-8.
std::string printable(std::string_view text);

// Writes one line to standard error.
void report(std::string_view text);

bool prints_to_terminal();
bool prints_in_color();

// Where to write a file that is not text, which a terminal is spared.
Output binary_output(const std::string& path);

}  // namespace weft::detail::cli

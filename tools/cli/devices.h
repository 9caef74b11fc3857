#pragma once

#include <iosfwd>

namespace weft::detail::cli {

// Prints the name of each device on a line of its own.
void list_devices(std::ostream& out);

}  // namespace weft::detail::cli

#pragma once

#include <string>

#include "weft/system/bytes.h"

namespace weft::detail::io {

// Replaces the file at `path`, or behind its symlinks, with what `produce` writes: whole, or after
// an error not at all. A pipe, a device or a descriptor is written directly. A failure is an
// IoError that names it.
void write_file(const std::string& path, const Producer& produce);

}  // namespace weft::detail::io

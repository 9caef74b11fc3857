#pragma once

#include <vector>

#include "weft/io/bytes/reader.h"
#include "weft/io/format/zip.h"

namespace weft::detail::io {

// The entries of the central directory, in its order. A Fault if the directory itself is damaged;
// what is wrong with a single member shows when that is opened.
std::vector<ZipEntry> read_zip_directory(const Storage& storage);

}  // namespace weft::detail::io

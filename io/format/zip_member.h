#pragma once

#include <memory>

#include "weft/io/bytes/reader.h"
#include "weft/io/format/zip.h"

namespace weft::detail::io {

// Reads a member's content. Its CRC is checked by the time that its last byte is read. Both
// arguments must outlive the reader.
std::unique_ptr<Reader> open_zip_member(const Storage& storage, const ZipEntry& entry);

}  // namespace weft::detail::io

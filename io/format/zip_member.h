#pragma once

#include <memory>

#include "weft/io/bytes/reader.h"
#include "weft/io/format/zip.h"

namespace weft::detail::io {

// Reads a member's content, if that has at most `max_bytes`. Its CRC is checked by the time that
// its last byte is read. The storage and the entry must outlive the reader.
std::unique_ptr<Reader> open_zip_member(const Storage& storage, const ZipEntry& entry,
                                        int64_t max_bytes);

}  // namespace weft::detail::io

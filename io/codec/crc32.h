#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft::detail::io {

// Extends zlib's CRC-32 of some bytes, which is 0 for none, by `more`.
uint32_t crc32(uint32_t crc, std::span<const std::byte> more);

}  // namespace weft::detail::io

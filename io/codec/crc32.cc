#include "weft/io/codec/crc32.h"

#include <libdeflate.h>

namespace weft::detail::io {

uint32_t crc32(uint32_t crc, std::span<const std::byte> more) {
  // libdeflate takes a null pointer as a request to start again.
  return more.empty() ? crc : libdeflate_crc32(crc, more.data(), more.size());
}

}  // namespace weft::detail::io

// CRC-32 where there is no libdeflate: eight bytes a step, with a table for each.

#include <array>

#include "weft/io/codec/crc32.h"

namespace weft::detail::io {
namespace {

constexpr uint32_t kPolynomial = 0xedb88320;
constexpr size_t kStep = 8;

// `tables[n][byte]` is the remainder of that byte followed by `n` zero bytes.
using Tables = std::array<std::array<uint32_t, 256>, kStep>;

Tables make_tables() {
  Tables tables;
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1) * kPolynomial;
      table[byte] = remainder;
    }
  }
  return tables;
}

}  // namespace

uint32_t crc32(uint32_t crc, std::span<const std::byte> more) {
  static const Tables tables = make_tables();
  crc = ~crc;
  for (; more.size() >= kStep; more = more.subspan(kStep)) {
    const uint64_t carried = crc;
    crc = 0;
    for (size_t i = 0; i < kStep; ++i) {
      crc ^= tables[kStep - 1 - i][(carried >> 8 * i ^ std::to_integer<uint8_t>(more[i])) & 0xff];
    }
  }
  for (const std::byte byte : more) {
    crc = crc >> 8 ^ tables[0][(crc ^ std::to_integer<uint8_t>(byte)) & 0xff];
  }
  return ~crc;
}

}  // namespace weft::detail::io

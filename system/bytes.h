#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace weft::detail::io {

using Bytes = std::span<const std::byte>;
using MutableBytes = std::span<std::byte>;

// Takes the next bytes of a file.
using Sink = std::function<void(Bytes)>;

// Gives a sink all the bytes of a file.
using Producer = std::function<void(const Sink&)>;

inline Bytes as_bytes(std::string_view text) { return std::as_bytes(std::span(text)); }

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Appends the low `width` bytes of `value`, little-endian.
inline void put_integer(std::string& record, int width, uint64_t value) {
  for (int i = 0; i < width; ++i) record += static_cast<char>(value >> (8 * i));
}

// The little-endian integer of `width` bytes at `offset`.
inline uint64_t integer_at(std::string_view record, size_t offset, int width) {
  uint64_t value = 0;
  for (int i = 0; i < width; ++i) {
    value |= uint64_t{static_cast<uint8_t>(record[offset + i])} << (8 * i);
  }
  return value;
}

}  // namespace weft::detail::io

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// DEFLATE, with input and output whole in memory.
namespace weft::detail::io {

// The most that `size` bytes can take once compressed.
size_t deflate_bound(size_t size);

// Returns the part of `room`, which must have that size, that it filled.
std::span<std::byte> deflate(std::span<const std::byte> input, std::span<std::byte> room);

enum class Inflated { kExactly, kTooShort, kTooLong, kCorrupt };

// Says how what `input` holds compares with the size of `output`. Unless the two are equal,
// what `output` then holds is undefined.
Inflated inflate(std::span<const std::byte> input, std::span<std::byte> output);

// DEFLATE needs at least two bits for a match, which has at most 258 bytes.
inline constexpr int64_t kMaxInflation = 1032;

struct GzipMember {
  Inflated outcome;  // Never kTooShort. The sizes are set only with kExactly.
  size_t stored_size = 0;
  size_t size = 0;
};

// Inflates the gzip member that starts `input` into the start of `room`, and checks its CRC.
GzipMember inflate_gzip_member(std::span<const std::byte> input, std::span<std::byte> room);

}  // namespace weft::detail::io

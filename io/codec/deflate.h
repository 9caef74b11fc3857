#pragma once

#include <cstddef>
#include <span>

// Raw DEFLATE, with input and output whole in memory.
namespace weft::detail::io {

// The most that `size` bytes can take once compressed.
size_t deflate_bound(size_t size);

// Returns the part of `room`, which must have that size, that it filled.
std::span<std::byte> deflate(std::span<const std::byte> input, std::span<std::byte> room);

enum class Inflated { kExactly, kTooShort, kTooLong, kCorrupt };

// Says how what `input` holds compares with the size of `output`. If it is too long, all of
// `output` but the last kInflateSlack bytes is still filled.
Inflated inflate(std::span<const std::byte> input, std::span<std::byte> output);

// The longest unit of DEFLATE, an uncompressed block, is copied whole or not at all.
inline constexpr int kInflateSlack = 1 << 16;

}  // namespace weft::detail::io

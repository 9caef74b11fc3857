// DEFLATE by the JavaScript host: wasm/src/deflate.ts is the other end.

#include "weft/io/codec/deflate.h"

// Returns the number of bytes written.
extern "C" [[clang::import_module("weft"), clang::import_name("deflate")]] size_t weft_deflate(
    const std::byte* input, size_t size, std::byte* room);
// Returns an `Inflated`.
extern "C" [[clang::import_module("weft"), clang::import_name("inflate")]] int weft_inflate(
    const std::byte* input, size_t size, std::byte* output, size_t capacity);

namespace weft::detail::io {

// A block that would grow is stored instead, behind five bytes, and has at least 7,000.
size_t deflate_bound(size_t size) { return size + size / 1024 + 64; }

std::span<std::byte> deflate(std::span<const std::byte> input, std::span<std::byte> room) {
  return room.first(weft_deflate(input.data(), input.size(), room.data()));
}

Inflated inflate(std::span<const std::byte> input, std::span<std::byte> output) {
  return static_cast<Inflated>(
      weft_inflate(input.data(), input.size(), output.data(), output.size()));
}

}  // namespace weft::detail::io

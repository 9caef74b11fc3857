#include "weft/io/codec/deflate.h"

#include <libdeflate.h>

#include <memory>

#include "weft/array/base/error.h"

namespace weft::detail::io {
namespace {

constexpr int kLevel = 6;  // zlib's default, and so NumPy's.

template <class State>
auto own(State* state, void (*free)(State*)) {
  if (state == nullptr) throw MemoryError("cannot allocate the tables of DEFLATE");
  return std::unique_ptr<State, decltype(free)>(state, free);
}

Inflated outcome_of(libdeflate_result result) {
  switch (result) {
    case LIBDEFLATE_SUCCESS:
      return Inflated::kExactly;
    case LIBDEFLATE_SHORT_OUTPUT:
      return Inflated::kTooShort;
    case LIBDEFLATE_INSUFFICIENT_SPACE:
      return Inflated::kTooLong;
    default:
      return Inflated::kCorrupt;
  }
}

}  // namespace

size_t deflate_bound(size_t size) { return libdeflate_deflate_compress_bound(nullptr, size); }

std::span<std::byte> deflate(std::span<const std::byte> input, std::span<std::byte> room) {
  const auto state = own(libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  return room.first(libdeflate_deflate_compress(state.get(), input.data(), input.size(),
                                                room.data(), room.size()));
}

Inflated inflate(std::span<const std::byte> input, std::span<std::byte> output) {
  const auto state = own(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return outcome_of(libdeflate_deflate_decompress(state.get(), input.data(), input.size(),
                                                  output.data(), output.size(), nullptr));
}

GzipMember inflate_gzip_member(std::span<const std::byte> input, std::span<std::byte> room) {
  const auto state = own(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  GzipMember member = {};
  member.outcome =
      outcome_of(libdeflate_gzip_decompress_ex(state.get(), input.data(), input.size(), room.data(),
                                               room.size(), &member.stored_size, &member.size));
  return member;
}

}  // namespace weft::detail::io

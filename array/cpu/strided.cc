#include "weft/array/cpu/strided.h"

namespace weft::detail::cpu {
namespace {

// A result this large pushes its own beginning out of the caches before anything reads it.
constexpr int64_t kStreamingBytes = 24 << 20;
// Shorter rows would leave too many cache lines half written.
constexpr int64_t kStreamingRowBytes = 256;

bool is_dense(const Patch& patch) {
  return patch.column_stride == 1 && (patch.rows == 1 || patch.row_stride == patch.columns);
}

bool is_uniform(const Patch& patch) {
  return (patch.column_stride == 0 || patch.columns == 1) &&
         (patch.rows == 1 || patch.row_stride == 0);
}

}  // namespace

Values Source::read(const Tile& tile, ReadCache& cache) const {
  int64_t place = 0;
  Patch patch;
  if (!locator_.as_patch(tile, place, patch)) {
    cache.patch = {};
    copy(tile, cache.block);
  } else if (data_ != nullptr && (is_dense(patch) || is_uniform(patch))) {
    return {data_ + place * itemsize_, !is_dense(patch)};
  } else if (place != cache.place || patch != cache.patch) {
    pack(place, patch, cache.block);
    cache.place = place;
    cache.patch = patch;
  }
  return {cache.block, false};
}

const std::byte* Source::read_dense(const Tile& tile, ReadCache& cache) const {
  const Values values = read(tile, cache);
  if (!values.uniform) return static_cast<const std::byte*>(values.data);
  cache.patch = {};
  copy(tile, cache.block);
  return cache.block;
}

void Source::copy(const Tile& tile, std::byte* block, int64_t shift) const {
  locator_.for_each_patch(tile, [&](int64_t place, const Patch& patch) {
    pack(place + shift, patch, block);
    block += patch.rows * patch.columns * itemsize_;
  });
}

void Source::pack(int64_t place, const Patch& patch, std::byte* block) const {
  if (data_ != nullptr) return pack_(patch, data_ + place * itemsize_, block);
  auto* next = reinterpret_cast<int64_t*>(block);
  const auto [rows, columns, row_stride, column_stride] = patch;
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < columns; ++j) *next++ = place + i * row_stride + j * column_stride;
  }
}

Sink::Sink(const Argument& output, Buffer& buffer)
    : locator_(output.layout),
      itemsize_(output.dtype.itemsize()),
      data_(buffer.data()),
      unpack_(find_unpack_loop(itemsize_)),
      streams_(buffer.bytes() >= kStreamingBytes &&
               element_count(output.layout.shape) * itemsize_ >= kStreamingBytes / 8) {}

std::byte* Sink::in_place(const Tile& tile) const {
  int64_t place = 0;
  Patch patch;
  const bool direct = !streams_ && locator_.as_patch(tile, place, patch) && is_dense(patch);
  return direct ? data_ + place * itemsize_ : nullptr;
}

void Sink::write(const Tile& tile, const std::byte* block) const {
  locator_.for_each_patch(tile, [&](int64_t place, const Patch& patch) {
    const int64_t row_bytes = patch.columns * itemsize_;
    if (streams_ && patch.column_stride == 1 && row_bytes >= kStreamingRowBytes) {
      for (int64_t row = 0; row < patch.rows; ++row) {
        stream(data_ + (place + row * patch.row_stride) * itemsize_, block + row * row_bytes,
               row_bytes);
      }
    } else {
      unpack_(patch, block, data_ + place * itemsize_);
    }
    block += patch.rows * row_bytes;
  });
}

void Sink::finish() const {
  if (streams_) finish_streaming();
}

}  // namespace weft::detail::cpu

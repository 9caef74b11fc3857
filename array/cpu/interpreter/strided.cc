#include "weft/array/cpu/interpreter/strided.h"

namespace weft::detail::cpu {
namespace {

// A kernel that moves this much pushes the beginning of its results out of the caches.
constexpr int64_t kStreamingBytes = 40 << 20;
constexpr int64_t kSmallestStreamed = 3 << 20;
// Shorter rows would leave too many cache lines half written.
constexpr int64_t kStreamingRowBytes = 256;

}  // namespace

Strided::Strided(const Argument& array, int buffer)
    : locator(array.layout),
      itemsize(array.dtype.itemsize()),
      pack(find_pack_loop(itemsize)),
      unpack(find_unpack_loop(itemsize)),
      is_gathered(buffer == kGatheredSlabs),
      is_simple(buffer >= 0 && locator.is_one_run() &&
                (locator.run_stride() == 0 || locator.run_stride() == 1)) {}

Values Source::find(const Tile& tile, ReadCache& cache) const {
  const ReadCache last = cache;
  auto& [block, place, patch] = cache;
  if (!array_.locator.as_patch(tile, place, patch)) {
    patch = {};
    copy(tile, block);
  } else if (data_ != nullptr && (patch.is_dense() || patch.is_uniform())) {
    return {address_of(place), !patch.is_dense()};
  } else if (place != last.place || patch != last.patch) {
    pack(place, patch, block);
  }
  return {block, false};
}

const std::byte* Source::read_dense(const Tile& tile, ReadCache& cache) const {
  const Values values = read(tile, cache);
  if (!values.uniform) return static_cast<const std::byte*>(values.data);
  cache.patch = {};
  copy(tile, cache.block);
  return cache.block;
}

void Source::copy(const Tile& tile, std::byte* block, int64_t shift) const {
  array_.locator.for_each_patch(tile, [&](int64_t place, const Patch& patch) {
    pack(place + shift, patch, block);
    block += patch.rows * patch.columns * array_.itemsize;
  });
}

void Source::pack(int64_t place, const Patch& patch, std::byte* block) const {
  if (data_ == nullptr) return write_places(patch, place, reinterpret_cast<int64_t*>(block));
  if (!array_.is_gathered) return array_.pack(patch, address_of(place), block);
  for (int64_t row = 0; row < patch.rows; ++row, block += patch.columns * itemsize()) {
    array_.pack({1, patch.columns, 0, 1}, address_of(place + row * patch.row_stride), block);
  }
}

Sink::Sink(const Strided& array, Address data, int64_t footprint)
    : array_(array),
      data_(data),
      streams_(footprint >= kStreamingBytes && locator().run_stride() == 1 &&
               locator().run_length() * array.itemsize >= kStreamingRowBytes &&
               element_count(locator().runs().shape) * array.itemsize >= kSmallestStreamed) {}

std::byte* Sink::in_place(const Tile& tile) const {
  int64_t place = 0;
  Patch patch;
  const bool direct = !streams_ && array_.locator.as_patch(tile, place, patch) && patch.is_dense();
  return direct ? data_ + place * array_.itemsize : nullptr;
}

void Sink::write(const Tile& tile, const std::byte* block) const {
  array_.locator.for_each_patch(tile, [&](int64_t place, const Patch& patch) {
    const int64_t row_bytes = patch.columns * array_.itemsize;
    if (streams_ && row_bytes >= kStreamingRowBytes) {
      for (int64_t row = 0; row < patch.rows; ++row) {
        stream(data_ + (place + row * patch.row_stride) * array_.itemsize, block + row * row_bytes,
               row_bytes);
      }
    } else {
      array_.unpack(patch, block, data_ + place * array_.itemsize);
    }
    block += patch.rows * row_bytes;
  });
}

void Sink::finish() const {
  if (streams_) finish_streaming();
}

}  // namespace weft::detail::cpu

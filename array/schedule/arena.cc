#include "weft/array/schedule/arena.h"

#include <algorithm>
#include <iterator>

#include "weft/array/types/shape.h"

namespace weft::detail {
namespace {

constexpr int64_t kEndless = INT64_MAX / 2;

// A small array must not split a result, in which one of the result's own size might have fitted.
constexpr int64_t kMostSpare = 16;

}  // namespace

Arena::Arena(int buffer, int64_t alignment) : buffer_(buffer), alignment_(alignment) {
  give({{buffer, 0}, kEndless});
}

std::optional<Arena::Block> Arena::take(int64_t bytes) {
  auto best = by_size_.lower_bound({bytes, {}});
  if (best == by_size_.end()) return std::nullopt;
  if (best->second.buffer != buffer_ && best->first / kMostSpare > bytes) {
    best = std::prev(by_size_.end());
  }
  const auto [size, place] = *best;
  erase(by_place_.find(place));
  const int64_t taken = std::min(size, ceil_divide(bytes, alignment_) * alignment_);
  give({{place.buffer, place.offset + taken}, size - taken});
  if (place.buffer == buffer_) bytes_ = std::max(bytes_, place.offset + bytes);
  return Block{place, taken};
}

void Arena::give(Block block) {
  if (block.bytes == 0) return;
  auto& [place, bytes] = block;
  if (const auto after = by_place_.find({place.buffer, place.offset + bytes});
      after != by_place_.end()) {
    bytes += after->second;
    erase(after);
  }
  if (auto before = by_place_.lower_bound(place); before != by_place_.begin()) {
    const auto [start, size] = *--before;
    if (Place{start.buffer, start.offset + size} == place) {
      block = {start, size + bytes};
      erase(before);
    }
  }
  by_place_.emplace(place, bytes);
  by_size_.emplace(bytes, place);
}

void Arena::erase(std::map<Place, int64_t>::iterator block) {
  by_size_.erase({block->second, block->first});
  by_place_.erase(block);
}

}  // namespace weft::detail

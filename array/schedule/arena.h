#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace weft::detail {

// Deals out parts of some buffers, by best fit, while a plan is being made. One of them is the
// arena, which grows as needed.
class Arena {
 public:
  struct Place {
    int buffer;
    int64_t offset;

    auto operator<=>(const Place&) const = default;
  };
  struct Block {
    Place place;
    int64_t bytes;
  };

  Arena(int buffer, int64_t alignment);

  // A block of at least `bytes`, or nothing if no arena could be that large.
  std::optional<Block> take(int64_t bytes);
  // Takes back a block, or another buffer that may be used from now on.
  void give(Block block);

  // How large the arena itself has to be.
  int64_t bytes() const { return bytes_; }

 private:
  void erase(std::map<Place, int64_t>::iterator block);

  int buffer_;
  int64_t alignment_;
  int64_t bytes_ = 0;
  std::map<Place, int64_t> by_place_;  // The free blocks, none of which touch.
  std::set<std::pair<int64_t, Place>> by_size_;
};

}  // namespace weft::detail

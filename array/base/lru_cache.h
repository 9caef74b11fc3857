#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <list>
#include <mutex>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "weft/array/base/process_mutex.h"

namespace weft::detail {

// Keeps the entries that were used last, up to a total of bytes. Any thread may use it, and so may
// the child of a `fork`. Entries are made and destroyed outside its lock.
template <class Entry>
class LruCache {
 public:
  explicit LruCache(int64_t capacity) : capacity_(capacity) {}

  // What `take` makes of the entry with this hash that `matches`, or else the default of its type.
  template <class Matches, class Take>
  std::decay_t<std::invoke_result_t<Take, const Entry&>> find(uint32_t hash, const Matches& matches,
                                                              const Take& take) {
    const std::lock_guard lock(process_mutex<LruCache>());
    for (auto [match, end] = index_.equal_range(hash); match != end; ++match) {
      if (!matches(match->second->entry)) continue;
      items_.splice(items_.begin(), items_, match->second);
      return std::invoke(take, std::as_const(match->second->entry));
    }
    return {};
  }

  // Constructs the entry from `parts`.
  template <class... Parts>
  void add(uint32_t hash, int64_t bytes, Parts&&... parts) {
    Items moving;  // Outlives the lock.
    moving.emplace_back(hash, bytes, std::forward<Parts>(parts)...);
    const std::lock_guard lock(process_mutex<LruCache>());
    index_.emplace(hash, moving.begin());
    items_.splice(items_.begin(), moving);
    for (bytes_ += bytes; bytes_ > capacity_;) {
      const auto oldest = std::prev(items_.end());
      const auto [first, end] = index_.equal_range(oldest->hash);
      index_.erase(
          std::find_if(first, end, [&](const auto& match) { return match.second == oldest; }));
      bytes_ -= oldest->bytes;
      moving.splice(moving.end(), items_, oldest);
    }
  }

 private:
  struct Item {
    template <class... Parts>
    Item(uint32_t hash, int64_t bytes, Parts&&... parts)
        : entry(std::forward<Parts>(parts)...), hash(hash), bytes(bytes) {}

    Entry entry;
    uint32_t hash;
    int64_t bytes;
  };
  using Items = std::list<Item>;

  int64_t capacity_;
  Items items_;  // The most recently used first.
  std::unordered_multimap<uint32_t, typename Items::iterator> index_;
  int64_t bytes_ = 0;
};

}  // namespace weft::detail

#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "weft/array/base/small_vector.h"

namespace weft::detail {

// Mixes numbers and addresses into one hash.
class Hasher {
 public:
  Hasher& add(uint64_t part) {
    state_ = (std::rotl(state_, 23) ^ part) * 0x9e3779b97f4a7c15;
    return *this;
  }
  Hasher& add_address(const void* address) { return add(reinterpret_cast<uintptr_t>(address)); }
  template <class Range>
  Hasher& add_each(const Range& parts) {
    for (const auto part : parts) add(part);
    return *this;
  }

  uint32_t value() const { return state_ >> 32; }

 private:
  uint64_t state_ = 1;
};

// A hash table of positions in a list that its owner keeps. It is open-addressed and starts inside
// the object, so a walk over a small graph allocates nothing, and one over a large graph little.
class HashIndex {
 public:
  static constexpr int kAbsent = -1;

  // The position with this hash for which `matches` holds, or kAbsent.
  template <class Matches>
  int find(uint32_t hash, const Matches& matches) const {
    for (uint32_t probe = hash;; ++probe) {
      const Entry& entry = entries_[probe & (entries_.size() - 1)];
      if (entry.position == kAbsent || (entry.hash == hash && matches(entry.position))) {
        return entry.position;
      }
    }
  }

  void insert(uint32_t hash, int position) {
    if (2 * ++size_ > entries_.size()) {
      for (const Entry& entry : std::exchange(entries_, Entries(4 * entries_.size(), Entry()))) {
        if (entry.position != kAbsent) place(entry);
      }
    }
    place({hash, position});
  }

 private:
  struct Entry {
    uint32_t hash = 0;
    int position = kAbsent;
  };
  static constexpr int kFewestEntries = 16;
  using Entries = SmallVector<Entry, kFewestEntries>;

  void place(const Entry& entry) {
    uint32_t probe = entry.hash;
    while (entries_[probe & (entries_.size() - 1)].position != kAbsent) ++probe;
    entries_[probe & (entries_.size() - 1)] = entry;
  }

  Entries entries_ = Entries(kFewestEntries, Entry());
  int size_ = 0;
};

// A map from addresses to values, which never forgets one.
template <class Value>
class AddressMap {
 public:
  // Null if there is none. The pointer is valid until the next `insert`.
  const Value* find(const void* key) const {
    const int position = index_.find(hash(key), [&](int i) { return entries_[i].first == key; });
    return position == HashIndex::kAbsent ? nullptr : &entries_[position].second;
  }

  // `key` must be new.
  void insert(const void* key, Value value) {
    index_.insert(hash(key), entries_.size());
    entries_.emplace_back(key, std::move(value));
  }

 private:
  static uint32_t hash(const void* key) { return Hasher().add_address(key).value(); }

  HashIndex index_;
  SmallVector<std::pair<const void*, Value>, 8> entries_;
};

}  // namespace weft::detail

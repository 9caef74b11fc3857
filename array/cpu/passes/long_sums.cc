#include "weft/array/cpu/passes/long_sums.h"

#include <algorithm>
#include <bit>
#include <type_traits>

namespace weft::detail::cpu {
namespace {

// Few enough that a bucket seldom fills unless one of its slabs is crowded.
constexpr int64_t kUpdatesForBucket = 16;

size_t bucket_count(const Picks& picks) {
  const int64_t slabs = element_count(picks.indexed.shape);
  return std::bit_ceil(
      static_cast<size_t>(std::min(picks.index_count / kUpdatesForBucket, 8 * slabs)));
}

// Fibonacci hashing, which spreads evenly spaced places evenly. There are at least two buckets.
size_t bucket_of(int64_t place, int bits) {
  return static_cast<size_t>(static_cast<uint64_t>(place) * 0x9e3779b97f4a7c15 >> (64 - bits));
}

template <class T>
void add_piece(T* __restrict to, const float* __restrict from, int64_t length) {
  for (int64_t j = 0; j < length; ++j) to[j] += from[j];
}

}  // namespace

LongSums::LongSums(const Picks& picks, const Share& share, float* base)
    : picks_(picks),
      share_(share),
      width_(share.end_column - share.first_column),
      base_(base),
      slot_size_((share.end_outer - share.first_outer) * width_),
      bucket_memory_(1, static_cast<int64_t>(bucket_count(picks) * sizeof(int64_t))),
      buckets_(bucket_memory_.block<int64_t>(0), bucket_count(picks)) {
  std::ranges::fill(buckets_, 0);
}

bool LongSums::admit(int64_t* places, int64_t count) {
  const int bits = std::countr_zero(buckets_.size());
  int64_t* const buckets = buckets_.data();
  bool has_totals = false;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t place = places[i];
    int64_t& bucket = buckets[bucket_of(place, bits)];
    if (bucket >= 0 && bucket < kMostInPlace) {
      ++bucket;
      continue;
    }
    int64_t link = bucket;
    while (link < 0 && slots_[~link].place != place) link = slots_[~link].next;
    if (link >= 0) [[unlikely]] {
      slots_.push_back({place, bucket});
      link = bucket = ~(std::ssize(slots_) - 1);
    }
    places[i] = link;
    has_totals = true;
  }
  // Adding to a negative zero changes nothing, not even the sign of a zero.
  totals_.resize(slots_.size() * slot_size_, -0.0);
  return has_totals;
}

void LongSums::add(int64_t outer, int64_t column, const Pieces& pieces) {
  const int64_t* const places = pieces.places;
  const auto* updates = reinterpret_cast<const float*>(pieces.updates);
  float* const slabs = base_ + picks_.outer.locate(outer) + column;
  double* const totals =
      totals_.data() + (outer - share_.first_outer) * width_ + column - share_.first_column;
  const auto add_pieces = [&](auto size) {
    for (int64_t i = 0; i < pieces.count; ++i, updates += pieces.pitch) {
      if (places[i] >= 0) {
        add_piece(slabs + places[i], updates, size);
      } else {
        add_piece(totals + ~places[i] * slot_size_, updates, size);
      }
    }
  };
  // Single elements get a loop of their own, which is several times faster.
  if (pieces.length == 1) return add_pieces(std::integral_constant<int64_t, 1>());
  add_pieces(pieces.length);
}

void LongSums::finish() const {
  const double* total = totals_.data();
  for (const Slot& slot : slots_) {
    for (int64_t outer = share_.first_outer; outer < share_.end_outer; ++outer) {
      float* const slab = base_ + picks_.outer.locate(outer) + slot.place;
      for (int64_t j = share_.first_column; j < share_.end_column; ++j) {
        slab[j] = static_cast<float>(slab[j] + *total++);
      }
    }
  }
}

}  // namespace weft::detail::cpu

#pragma once

#include <functional>
#include <span>
#include <vector>

#include "weft/gpu/ir/builder.h"
#include "weft/gpu/kernels/shared_array.h"

namespace weft::detail::gpu {

// What a sort moves: a key, and then perhaps the position that it came from.
using Entry = Values;

// Two sorted runs that lie side by side: [begin, middle) and [middle, end).
struct Runs {
  // How many of the first `count` entries of their stable merge come from the first run.
  Value split(Value count, const std::function<Value(Value place)>& key_at) const;

  Value begin;
  Value middle;
  Value end;
};

// Entries in shared memory, which the threads of a group sort with `share` each. All of them
// must call `sort`, which starts and ends with a barrier.
class SortTile {
 public:
  SortTile(std::span<const Type> types, int threads, int share);

  Entry operator[](Value place) const;
  void set(Value place, const Entry& entry) const;

  // Stably sorts each row of `length` among the first `count` entries; the last may be shorter. A
  // row takes whole shares, and there must be enough of them.
  void sort(Value length, Value count) const;

 private:
  // These take the share that starts at `first`, or what there is of it before the end.
  void sort_share(Value first, Value end) const;
  void merge_share(Value first, const Runs& runs) const;
  void set_share(Value first, Value end, std::span<const Entry> entries) const;

  int share_;
  std::vector<SharedArray> fields_;
};

}  // namespace weft::detail::gpu

#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "weft/array/cpu/passes/map.h"
#include "weft/array/cpu/wavefront_order.h"
#include "weft/array/schedule/backend.h"

namespace weft::detail::cpu {

// Runs each of a plan's sequences as a skewed wavefront: every map takes a band of rows just behind
// the map before it, and so finds that in the cache. Nothing is computed twice.
//
// Each thread has a share of the bands, and first does all that depends on no other share. What is
// left, at the edges of the shares and where a `roll` wraps round, then goes one map at a time.
class Wavefronts {
 public:
  // Prepares the sequences whose back end is `cpu`. The plan outlives it.
  Wavefronts(const Plan& plan, const Backend& cpu);
  Wavefronts(const Wavefronts&) = delete;

  // Whether it holds a form of that kernel of its own.
  bool has(int kernel) const { return maps_.contains(kernel); }

  void run(int sequence, std::span<const Binding> buffers) const;

 private:
  std::span<const Plan::Launch> launches_of(const Plan::Sequence& sequence) const;

  const Plan& plan_;
  std::map<int, std::vector<BoxedMap>> maps_;  // By kernel.
  std::map<std::vector<int64_t>, WavefrontOrder> orders_;
  std::vector<const WavefrontOrder*> order_of_;  // For each sequence.
};

}  // namespace weft::detail::cpu

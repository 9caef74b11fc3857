#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "weft/array/cpu/passes/map.h"
#include "weft/array/schedule/backend.h"
#include "weft/array/schedule/plan.h"

namespace weft::detail::cpu {

// Where a run of large maps ends that starts with launch `first`, and in which each reads what an
// earlier one wrote, as the steps of a stencil do.
int end_of_wavefront(const Plan& plan, int first);

// Runs such maps as a skewed wavefront: each takes a band of rows just behind the one before it,
// and so finds that in the cache. They still use their own memory, and nothing is computed twice.
//
// Each thread has a share of the bands, and first does all that depends on no other share. What is
// left, at the edges of the shares and where a `roll` wraps round, then goes one map at a time.
class Wavefront {
 public:
  // The plan outlives it.
  Wavefront(const Plan& plan, const Plan::Sequence& sequence);

  // `buffers` are those of the whole sequence.
  void operator()(std::span<const Binding> buffers) const;

 private:
  // One band of one map.
  struct Task {
    int map;
    int band;
    // The lowest and the highest band that has to run before it, however indirectly, or its own.
    int lowest;
    int highest;
  };

  const Plan::Launch& launch_of(int map) const { return launches_[map]; }
  const Pass& pass_of(int map) const { return plan_.kernels[launch_of(map).kernel].passes[0]; }
  int64_t first_row(int map, int band) const;
  void find_dependencies();

  const Plan& plan_;
  const Plan::Sequence& sequence_;
  std::span<const Plan::Launch> launches_;
  std::map<int, std::vector<BoxedMap>> kernels_;
  int bands_;
  int64_t work_ = 0;
  std::vector<Task> tasks_;  // Each comes after all that it depends on.
};

}  // namespace weft::detail::cpu

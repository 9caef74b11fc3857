#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "weft/array/schedule/boxes.h"
#include "weft/array/schedule/plan.h"

namespace weft::detail::cpu {

// Where a run of large maps ends that starts with launch `first`, and in which each reads what an
// earlier one wrote, as the steps of a stencil do.
int end_of_wavefront(const Plan& plan, int first);

// How such a run is cut into bands of rows, and what each band has to wait for. That is found from
// the addresses that they use, so it holds whatever the maps read, and wherever the arena puts
// them.
class WavefrontOrder {
 public:
  // One band of one map.
  struct Task {
    int map;
    int band;
    // The lowest and the highest band that has to run before it, however indirectly, or its own.
    int lowest;
    int highest;
  };
  struct Rows {
    int64_t begin;
    int64_t end;  // Perhaps before `begin`.
  };

  WavefrontOrder(const Plan& plan, std::span<const Plan::Launch> launches);

  // Runs of launches with equal keys have the same order.
  static std::vector<int64_t> key_of(const Plan& plan, std::span<const Plan::Launch> launches);

  int bands() const { return bands_; }
  // Each comes after all that it depends on.
  std::span<const Task> tasks() const { return tasks_; }
  // Those of a box of the map that lie in the band, counted from the box's first.
  Rows rows_in(const Box& box, int map, int band) const;

 private:
  int bands_;
  Dims heights_;  // Of each map's domain.
  std::vector<Task> tasks_;
};

}  // namespace weft::detail::cpu

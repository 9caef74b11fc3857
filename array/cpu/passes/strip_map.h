#pragma once

#include <array>
#include <cstdint>

#include "weft/array/cpu/interpreter/program.h"
#include "weft/array/cpu/loops/strips.h"
#include "weft/array/schedule/pass.h"

namespace weft::detail::cpu {

// Runs a Map in strips (see loops/strips.h) if that pays: it only does arithmetic in one float
// dtype, on arrays that are too large for the caches, and those lie in long rows or all have the
// same small gaps. There a program's steps would take turns at waiting for memory and leaving it
// idle.
class StripMap {
 public:
  explicit StripMap(const Pass& pass);

  // For a program that has far sources. Returns whether it ran.
  bool try_run(const BoundProgram& program, const Sinks& sinks, int threads) const;

 private:
  class Strips;
  using Links = SmallVector<Link, 24>;

  // One value of the program: a source if its kind is kLoad.
  struct Step {
    Link::Kind kind;
    std::array<int16_t, 2> operands;
  };

  Links link_up(const BoundProgram& program, Link::Place results) const;
  void run_in_place(const BoundProgram& program, const Sinks& sinks, int threads) const;
  void run_across_gaps(const BoundProgram& program, const Locator& gaps, const Sink& sink,
                       int threads) const;

  DType dtype_;
  int64_t size_;
  SmallVector<Step, 8> steps_;  // Empty if the pass does not suit.
  SmallVector<int, 2> results_;
};

}  // namespace weft::detail::cpu

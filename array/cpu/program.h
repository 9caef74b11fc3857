#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "weft/array/core/buffer.h"
#include "weft/array/core/kernel.h"
#include "weft/array/cpu/loops/checked.h"
#include "weft/array/cpu/strided.h"

namespace weft::detail::cpu {

using Buffers = std::span<const Buffer* const>;

// A kernel's program, made ready for this processor: its sources, then a list of inner loops, each
// of which writes one block. Blocks are reused, so that a long program still fits in L1.
class Program {
 public:
  // With an `order`, the program walks the kernel's domain with its axes so permuted.
  Program(const Kernel& kernel, Buffers buffers, const Dims& order = {});
  // A program whose one result is a contiguous array.
  Program(const Buffer& buffer, DType dtype, int64_t size);

  std::span<const Source> sources() const { return sources_; }

  // The cost of an element, in the units of `threads_for`.
  int64_t cost() const { return cost_; }

  // Whether its one result is a contiguous array as it stands.
  bool only_reads() const;

  // How many elements leave its blocks in L1: kBlock, or twice that if it has few.
  int64_t longest_tile() const;

  // Whether any source, or that one, is too large to be in a cache.
  bool reads_far() const { return !far_sources_.empty(); }
  bool is_far(int source) const { return far_sources_.contains(source); }

  // The fewest elements that are evenly spaced in any source.
  int64_t shortest_run() const;

  // Whether it checks values, and so must see them all.
  bool can_fail() const;

  // The distance in C order at which some source's neighbours in memory lie, or zero if each is
  // best read along the last axis.
  int64_t transposing_pitch() const;

 private:
  friend class Evaluator;

  // Values are numbered sources first, then steps.
  struct Step {
    Loop loop;
    int arity;
    std::array<int, kMaxArity> operands;
    const RangeCheck* check = nullptr;
    CheckedLoop checked_loop = nullptr;  // In place of `loop`, if the check is for overflow.
    int block = 0;
  };
  struct Result {
    int value;
    int64_t itemsize;
  };

  // Both return the number of the value.
  int add_step(const Step& step, int64_t cost);
  int add_op(ScalarOp op, DType operand, DType result, const std::array<int, kMaxArity>& operands);
  void assign_blocks();

  SmallVector<Source, 4> sources_;
  SmallVector<int, 4> far_sources_;  // Those worth prefetching.
  SmallVector<Step, 8> steps_;
  SmallVector<Result, 2> results_;
  int blocks_ = 0;
  int64_t widest_item_ = 1;
  int64_t cost_ = 1;
};

}  // namespace weft::detail::cpu

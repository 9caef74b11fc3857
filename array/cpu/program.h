#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "weft/array/core/buffer.h"
#include "weft/array/core/kernel.h"
#include "weft/array/cpu/prefetcher.h"
#include "weft/array/cpu/scratch.h"
#include "weft/array/cpu/strided.h"
#include "weft/array/cpu/tile.h"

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

// One thread's state for running a program over tiles of at most `capacity` elements.
class Evaluator {
 public:
  // A caller whose own loop can prefetch as it goes is left most of that: see `unfetched`.
  Evaluator(const Program& program, int64_t capacity, bool leaves_prefetching = false);

  // Computes the results for a tile. The first goes to `destination`, if one is given.
  void run(const Tile& tile, std::byte* destination = nullptr);

  // A result of the last run, as a dense block, valid until the next.
  template <class T = std::byte>
  const T* result(int index = 0) const {
    return static_cast<const T*>(results_[index]);
  }

  // The part of the next tile's sources that the last run left to the caller.
  std::span<Lookahead> unfetched() {
    return prefetcher_.rest().first(program_.far_sources_.size());
  }

 private:
  void predict_next_tile(int64_t count, const std::byte* destination);

  const Program& program_;
  Scratch scratch_;  // The steps' blocks, then one for each source and each result.
  SmallVector<ReadCache, 4> caches_;
  SmallVector<Values, 16> values_;
  SmallVector<const void*, 2> results_;
  Prefetcher prefetcher_;  // Of the far sources, and then of the destination.
};

}  // namespace weft::detail::cpu

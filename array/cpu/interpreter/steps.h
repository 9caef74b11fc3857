#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "weft/array/cpu/interpreter/address.h"
#include "weft/array/cpu/interpreter/strided.h"
#include "weft/array/cpu/loops/checked.h"
#include "weft/array/schedule/pass.h"

namespace weft::detail::cpu {

// A pass's program, made ready for this processor: its sources, then a list of inner loops, each of
// which writes one block. Blocks are reused, so that a long program still fits in L1.
class Steps {
 public:
  // With an `order`, the program walks the pass's domain with its axes so permuted. The pass has no
  // kChoose, and its checks outlive the program.
  explicit Steps(const Pass& pass, const Dims& order = {});
  // A program whose one result is its one argument, a contiguous array.
  Steps(DType dtype, int64_t size);

  // The cost of an element, in the units of `threads_for`.
  int64_t cost() const { return cost_; }

  // Those that run for each tile.
  int loops() const;
  int results() const { return results_.size(); }
  int64_t widest_item() const { return widest_item_; }

  // Whether every source is a contiguous array or one element.
  bool reads_in_place() const;

  // Whether every result is one contiguous array as it stands.
  bool only_reads() const;

  // How many elements leave its blocks in L1: kBlock, or twice that if it has few.
  int64_t longest_tile() const;

  // The fewest elements that are evenly spaced in any source.
  int64_t shortest_run() const;

  // Whether it checks values, and so must see them all.
  bool can_fail() const;

  // The distance in C order at which some source's neighbours in memory lie, or zero if each is
  // best read along the last axis.
  int64_t transposing_pitch() const;

 private:
  friend class Interpreter;

  // Values are numbered sources first, then steps.
  struct Step {
    Loop loop;
    int arity;
    std::array<int, kMaxArity> operands;
    const RangeCheck* check = nullptr;
    CheckedLoop checked_loop = nullptr;  // In place of `loop`, if the check is for overflow.
    int block = 0;
    int result = -1;  // The first of the results that is its value, if any is.
  };
  struct Result {
    int value;
    int64_t itemsize;
  };

  // Both return the number of the value.
  int add_step(const Step& step, int64_t cost);
  int add_op(ScalarOp op, DType operand, DType result, const std::array<int, kMaxArity>& operands);
  void assign_blocks();

  SmallVector<Strided, 4> sources_;
  SmallVector<int, 4> arguments_;  // The number of each source among the pass's.
  SmallVector<Step, 8> steps_;
  SmallVector<Result, 2> results_;
  int blocks_ = 0;
  int64_t widest_item_ = 1;
  int64_t cost_ = 1;
};

}  // namespace weft::detail::cpu

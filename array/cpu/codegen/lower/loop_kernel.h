#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/array/base/function_ref.h"
#include "weft/array/cpu/codegen/ir/builder.h"
#include "weft/array/schedule/backend.h"

namespace weft::detail::cpu::codegen {

// The steps of a small loop as one program, with the carry and the temporaries in registers. A
// launch that is too large for that, or of another primitive, is left to a callback.
//
// Its parameters are the number of steps, the address of each of the plan's buffers, and then that
// of each carry's result. A callback sees a carry where its result is.
class LoopKernel {
 public:
  // The Frame's context: what runs one of the plan's launches in one of the steps.
  using Launcher = FunctionRef<void(int launch, int step)>;

  // Nothing if the carry is large, or too little of the body is small.
  static std::optional<LoopKernel> of(const LoopBody& body, const Target& target);

  // About how many it takes.
  int64_t instructions() const { return instructions_; }

  Lowered lower() const;

 private:
  LoopKernel(const LoopBody& body, const Target& target) : body_(body), target_(target) {}

  LoopBody body_;
  Target target_;
  int bundle_size_ = kMostLanes;
  std::vector<bool> is_small_;  // For each launch.
  int64_t instructions_ = 0;
};

}  // namespace weft::detail::cpu::codegen

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "weft/array/schedule/backend.h"
#include "weft/gpu/kernels/program.h"

namespace weft::detail::gpu {

// One step of a loop as a list of passes, at the end of which the next carry is where the last was.
// Its buffers are the inputs of the step, then those that take the carry when a dispatch ends, and
// then temporaries. It has no Matmul, only the Reduce that stands for one.
struct LoopStep {
  // Nothing if it holds a pass that no loop's shader can run.
  static std::optional<LoopStep> of(const LoopBody& body);

  int carries() const { return static_cast<int>(carry.size()); }
  bool is_carry(int buffer) const { return buffer >= 0 && buffer < carries(); }
  int result_of(int carried) const { return inputs + carried; }
  // The elements by which a buffer moves on at each step.
  int64_t advance(int buffer, DType dtype) const {
    return cursors.contains(buffer) ? cursors.at(buffer) / dtype.itemsize() : 0;
  }

  int inputs;
  bool is_while;
  std::vector<Argument> carry;
  std::map<int, int64_t> cursors;  // The bytes by which those inputs move on at each step.
  std::vector<Pass> passes;
};

// A shader that takes many steps.
struct LoopMethod {
  double serial_work;  // That the busiest thread does in one step.
  double work;         // Of all the threads.
  // Declares its part of a dispatch, and runs that. `repeat` writes the loop around a step, which
  // it tells its number, and that of the next if there is one.
  using Repeat = std::function<void(const std::function<Value()>& goes_on,
                                    const std::function<void(Value step, Value next)>& body)>;
  std::function<void(Dispatch& dispatch, const LoopStep& step, const Repeat& repeat)> run;
};

// Each thread keeps its own rows of the carry in registers; or one thread all of a tiny carry.
std::optional<LoopMethod> loop_in_registers(const LoopStep& step);

// One group runs the passes in turn, with the carry and all temporaries in shared memory.
std::optional<LoopMethod> loop_in_a_group(const LoopStep& step, const Capabilities& device);

}  // namespace weft::detail::gpu

#include "weft/array/schedule/pass.h"

#include <algorithm>
#include <utility>

namespace weft::detail {

Reach::Reach(const Layout& layout) : low(layout.offset), high(layout.offset) {
  for (int axis = 0; axis < layout.shape.size(); ++axis) {
    (layout.strides[axis] < 0 ? low : high) += (layout.shape[axis] - 1) * layout.strides[axis];
  }
}

int whole_operands(const Pass& pass) {
  return pass.arguments.size() -
         static_cast<int>(std::ranges::count_if(pass.program, &Instruction::has_argument));
}

int emit(Pass& pass, Instruction instruction) {
  // An equal instruction would come after all its operands.
  int first = 0;
  for (const int input : instruction.inputs()) first = std::max(first, input + 1);
  for (int value = first; value < pass.program.size(); ++value) {
    if (pass.program[value] == instruction) return value;
  }
  pass.program.emplace_back(std::move(instruction));
  return pass.program.size() - 1;
}

int emit_load(Pass& pass, int buffer, Argument argument) {
  if (pass.reads.contains(buffer)) {
    for (int value = 0; const Instruction& earlier : pass.program) {
      const int index = earlier.operands[0];
      if (earlier.has_argument() && pass.reads[index] == buffer &&
          pass.arguments[index] == argument) {
        return value;
      }
      ++value;
    }
  }
  const auto kind = buffer == kNoBuffer ? Instruction::Kind::kPlace : Instruction::Kind::kLoad;
  pass.program.emplace_back(Instruction{kind, argument.dtype, {pass.arguments.size()}});
  pass.arguments.emplace_back(std::move(argument));
  pass.reads.push_back(buffer);
  return pass.program.size() - 1;
}

int emit_copy(Pass& pass, const Pass& source, const Instruction& instruction,
              std::span<const int> images) {
  if (instruction.has_argument()) {
    const int index = instruction.operands[0];
    return emit_load(pass, source.reads[index], source.arguments[index]);
  }
  Instruction copy = instruction;
  for (int i = 0; i < copy.arity(); ++i) copy.operands[i] = images[copy.operands[i]];
  return emit(pass, std::move(copy));
}

}  // namespace weft::detail

#include "weft/array/schedule/boxes.h"

#include <algorithm>
#include <utility>

namespace weft::detail {
namespace {

bool chooses(const Instruction& instruction) {
  return instruction.kind == Instruction::Kind::kChoose;
}

Cuts sorted_and_distinct(Cuts cuts) {
  std::ranges::sort(cuts);
  cuts.resize(static_cast<int>(std::ranges::unique(cuts).begin() - cuts.begin()), Cut());
  return cuts;
}

}  // namespace

std::vector<Box> boxes_of(const Pass& pass) {
  std::vector<Box> boxes = {{Dims(pass.domain.size(), 0), pass.domain}};
  for (const auto& [axis, position] : sorted_and_distinct(cuts_of(pass))) {
    for (size_t i = 0, count = boxes.size(); i < count; ++i) {
      const int64_t before = position - boxes[i].start[axis];
      if (before >= boxes[i].extents[axis]) continue;
      Box rest = boxes[i];
      rest.start[axis] = position;
      rest.extents[axis] -= before;
      boxes[i].extents[axis] = before;
      boxes.push_back(std::move(rest));
    }
  }
  return boxes;
}

Pass within(const Pass& pass, const Box& box) {
  const auto chosen = [&](const Instruction& instruction) {
    return instruction.operands[box.start[instruction.cut.axis] < instruction.cut.position ? 0 : 1];
  };
  const auto restricted = [&](const Argument& argument) {
    return Argument{argument.dtype,
                    argument.layout.sliced(box.start, Dims(box.start.size(), 1), box.extents)};
  };

  SmallVector<bool, 64> is_needed(pass.program.size(), false);
  for (const int result : pass.results) is_needed[result] = true;
  for (int value = pass.program.size() - 1; value >= 0; --value) {
    const Instruction& instruction = pass.program[value];
    if (!is_needed[value]) continue;
    for (const int input : instruction.inputs()) {
      is_needed[input] |= !chooses(instruction) || input == chosen(instruction);
    }
  }

  Pass part(pass.primitive, box.extents);
  SmallVector<int, 64> images(pass.program.size(), -1);
  for (int value = 0; value < pass.program.size(); ++value) {
    const Instruction& instruction = pass.program[value];
    const int argument = instruction.operands[0];
    if (!is_needed[value]) continue;
    images[value] = chooses(instruction)         ? images[chosen(instruction)]
                    : instruction.has_argument() ? emit_load(part, pass.reads[argument],
                                                             restricted(pass.arguments[argument]))
                                                 : emit_copy(part, pass, instruction, images);
  }
  for (const int result : pass.results) part.results.push_back(images[result]);
  for (const Argument& output : pass.outputs) part.outputs.push_back(restricted(output));
  part.writes = pass.writes;
  return part;
}

Cuts cuts_of(const Pass& pass) {
  Cuts cuts;
  for (const Instruction& instruction : pass.program) {
    if (chooses(instruction)) cuts.push_back(instruction.cut);
  }
  return cuts;
}

bool has_cuts(const Pass& pass) { return std::ranges::any_of(pass.program, chooses); }

int64_t count_boxes(Cuts cuts) {
  cuts = sorted_and_distinct(std::move(cuts));
  int64_t boxes = 1;
  for (const Cut* first = cuts.begin(); first != cuts.end() && boxes <= kMaxBoxes;) {
    const int64_t on_axis = std::ranges::count(cuts, first->axis, &Cut::axis);
    boxes *= on_axis + 1;
    first += on_axis;
  }
  return boxes;
}

std::vector<Pass> split_into_boxes(const Pass& pass) {
  std::vector<Pass> parts;
  for (const Box& box : boxes_of(pass)) parts.push_back(within(pass, box));
  return parts;
}

}  // namespace weft::detail

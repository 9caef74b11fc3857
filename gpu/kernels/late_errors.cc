#include "weft/gpu/kernels/late_errors.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace weft::detail::gpu {

bool has_checks(const Pass& pass) {
  return std::ranges::any_of(pass.program,
                             [](const Instruction& i) { return i.map.check != nullptr; });
}

void tell_checks_apart(Pass& pass) {
  for (Instruction& instruction : pass.program) {
    auto& check = instruction.map.check;
    if (check) check = std::make_shared<const RangeCheck>(*check);
  }
}

std::vector<ErrorFlow> error_flows(CommandList& list, const Pass& pass) {
  std::vector<ErrorFlow> flows;
  for (int output = 0; output < pass.writes.size(); ++output) {
    std::vector<bool> is_needed(pass.program.size(), pass.writes.size() == 1);
    if (pass.writes.size() > 1) is_needed[pass.results[output]] = true;
    std::vector<bool> is_source(pass.reads.size(), true);
    ErrorFlow flow = {pass.writes[output], {}, {}};
    for (int value = pass.program.size() - 1; value >= 0; --value) {
      const Instruction& instruction = pass.program[value];
      if (instruction.has_argument()) is_source[instruction.operands[0]] = is_needed[value];
      if (!is_needed[value]) continue;
      for (const int input : instruction.inputs()) is_needed[input] = true;
      if (instruction.map.check) flow.checks.push_back(list.number_of(instruction.map.check));
    }
    for (int i = 0; i < pass.reads.size(); ++i) {
      if (is_source[i] && pass.reads[i] != kNoBuffer) flow.sources.push_back(pass.reads[i]);
    }
    flows.push_back(std::move(flow));
  }
  return flows;
}

}  // namespace weft::detail::gpu

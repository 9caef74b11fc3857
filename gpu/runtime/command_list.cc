#include "weft/gpu/runtime/command_list.h"

#include <algorithm>
#include <utility>

namespace weft::detail::gpu {

CommandList::CommandList(Runtime& runtime, Signature given)
    : runtime_(runtime), given_(given.size()), accesses_(std::move(given)) {}

int CommandList::temporary(int64_t bytes) {
  temporary_bytes_.push_back(bytes);
  accesses_.push_back(bytes == 0                     ? Access::kScalar
                      : capabilities().has_addresses ? Access::kAddressed
                                                     : Access::kBound);
  return buffers() - 1;
}

int CommandList::number_of(const std::shared_ptr<const RangeCheck>& check) {
  const auto found = std::ranges::find(checks_, check);
  return found != checks_.end() ? static_cast<int>(found - checks_.begin()) : add_check(check);
}

int CommandList::add_check(std::shared_ptr<const RangeCheck> check) {
  if (faults_ < 0) faults_ = temporary(FaultRecord::kBytes);
  checks_.push_back(std::move(check));
  temporary_bytes_[faults_ - given_] = std::ssize(checks_) * FaultRecord::kBytes;
  return static_cast<int>(checks_.size()) - 1;
}

void CommandList::append(CommandList other, std::span<const Alias> given) {
  const int first_check = static_cast<int>(checks_.size());
  for (auto& check : other.checks_) add_check(std::move(check));
  std::vector<Alias> aliases(given.begin(), given.end());
  for (int buffer = other.given_; buffer < other.buffers(); ++buffer) {
    aliases.push_back(buffer == other.faults_ ? Alias{faults_, first_check * FaultRecord::kBytes}
                                              : Alias{temporary(other.temporary_bytes(buffer)), 0});
  }
  const auto rename = [&](int& buffer) { buffer = aliases[buffer].buffer; };
  for (Command& command : other.commands_) {
    for (const auto& [operand, parameter, itemsize] : command.origins) {
      command.parameters[parameter] += aliases[command.operands[operand].buffer].offset / itemsize;
    }
    for (Command::Operand& operand : command.operands) rename(operand.buffer);
    for (Command::Scalar& scalar : command.scalars) rename(scalar.buffer);
    add(std::move(command));
  }
  for (ErrorFlow& flow : other.flows_) {
    rename(flow.buffer);
    std::ranges::for_each(flow.sources, rename);
    for (int& check : flow.checks) check += first_check;
    add(std::move(flow));
  }
}

}  // namespace weft::detail::gpu

#include "weft/gpu/runtime/slabs.h"

#include <algorithm>
#include <map>

namespace weft::detail::gpu {

Slabs::Slabs(const CommandList& list) : of(list.buffers(), kUnused) {
  std::vector<const Command*> last_user(list.buffers());
  for (const Command& command : list.commands()) {
    for (const Command::Operand& operand : command.operands) last_user[operand.buffer] = &command;
  }
  std::multimap<int64_t, int> free;
  // Takes the best fit, or else grows the largest.
  const auto place = [&](int buffer) {
    const int64_t needed = list.temporary_bytes(buffer);
    if (free.empty()) {
      of[buffer] = static_cast<int>(bytes.size());
      return bytes.push_back(needed);
    }
    const auto best = free.lower_bound(std::min(needed, free.rbegin()->first));
    of[buffer] = best->second;
    bytes[best->second] = std::max(best->first, needed);
    free.erase(best);
  };
  // It is cleared before the first command, and read after the last.
  if (list.faults() >= 0) {
    place(list.faults());
    last_user[list.faults()] = nullptr;
  }
  for (const Command& command : list.commands()) {
    for (const Command::Operand& operand : command.operands) {
      if (operand.buffer >= list.given() && of[operand.buffer] == kUnused) place(operand.buffer);
    }
    for (const Command::Operand& operand : command.operands) {
      const int slab = of[operand.buffer];
      if (slab != kUnused && last_user[operand.buffer] == &command) free.emplace(bytes[slab], slab);
    }
  }
}

}  // namespace weft::detail::gpu

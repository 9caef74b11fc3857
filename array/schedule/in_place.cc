#include "weft/array/schedule/in_place.h"

#include <vector>

namespace weft::detail {
namespace {

// Whether the pass only copies one whole buffer that the plan may write to.
bool copies_own_buffer(const Draft& draft, const Pass& pass) {
  if (pass.program.size() != 1 || pass.reads[0] == kNoBuffer) return false;
  const Function& function = draft.function;
  const int source = pass.reads[0];
  const bool is_own = !function[source].is_input() || function.donated.contains(source);
  return is_own && !draft.uses[source].is_output && draft.covers(pass.arguments[0], source);
}

}  // namespace

void write_in_place(Draft& draft) {
  std::vector<int>& homes = draft.homes;
  for (std::unique_ptr<Task>& task : draft.tasks) {
    // `uses` now counts the reads that are still to come.
    for (const Pass& pass : task->kernel.passes) {
      for (const int buffer : pass.reads) {
        if (buffer != kNoBuffer) --draft.uses[buffer].reads;
      }
    }
    const Pass& first = task->pass();
    if (task->role == Task::Role::kCopiesBase && copies_own_buffer(draft, first) &&
        draft.uses[first.reads[0]].reads == 0) {
      homes[first.writes[0]] = homes[first.reads[0]];
      homes[first.reads[0]] = kNoBuffer;
      task.reset();
      continue;
    }
    for (Pass& pass : task->kernel.passes) {
      for (int& buffer : pass.writes) buffer = homes[buffer];
      for (int& buffer : pass.reads) {
        if (buffer != kNoBuffer) buffer = homes[buffer];
      }
    }
  }
  std::erase(draft.tasks, nullptr);
}

}  // namespace weft::detail

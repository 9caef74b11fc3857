#include "weft/array/schedule/draft.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace weft::detail {

bool Task::reads(int buffer) const {
  return std::ranges::any_of(kernel.passes,
                             [&](const Pass& pass) { return pass.reads.contains(buffer); });
}

bool Task::depends_on(const Task& other) const {
  return std::ranges::any_of(other.kernel.passes, [&](const Pass& pass) {
    return std::ranges::any_of(pass.writes, [&](int buffer) { return reads(buffer); });
  });
}

void Task::add_origin(const Origin& origin) {
  if (origin.function != nullptr && !origins.contains(origin)) origins.push_back(origin);
}

Draft::Draft(const Function& function, Tasks tasks)
    : function(function),
      tasks(std::move(tasks)),
      uses(function.values.size()),
      homes(function.values.size()) {
  std::iota(homes.begin(), homes.end(), 0);
  for (const Function::ValueId output : function.outputs) {
    uses[function[output].storage].is_output = true;
  }
  for (const auto& task : this->tasks) {
    for (const int buffer : task->pass().reads) {
      if (buffer != kNoBuffer) ++uses[buffer].reads;
    }
  }
}

bool Draft::covers(const Argument& argument, int buffer) const {
  const auto& [dtype, layout] = argument;
  return layout.offset == 0 && layout.contiguous() &&
         element_count(layout.shape) * dtype.itemsize() == function[buffer].bytes();
}

bool Draft::is_private_to(const Task& task, int buffer) const {
  int64_t reads = 0;
  for (const Pass& pass : task.kernel.passes) reads += std::ranges::count(pass.reads, buffer);
  return !uses[buffer].is_output && uses[buffer].reads == reads;
}

}  // namespace weft::detail

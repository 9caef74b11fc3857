#include "weft/array/schedule/reuse.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "weft/array/schedule/backend.h"

namespace weft::detail {
namespace {

// A smaller result is allocated in less time than it takes to learn who else holds an input.
constexpr int64_t kFewestBytes = 32 << 10;

// The plan's launches, with each sequence as one, since its launches overlap.
std::vector<const Plan::Launch*> steps_of(const Plan& plan) {
  std::vector<const Plan::Launch*> steps;
  steps.reserve(plan.launches.size());
  for (const Plan::Launch& launch : plan.launches) steps.push_back(&launch);
  for (const auto& [first, end, whole] : plan.sequences) {
    std::fill(steps.begin() + first, steps.begin() + end, &whole);
  }
  return steps;
}

// A run that throws must leave its inputs whole, so no launch before this one may write over them.
int first_safe_step(const Plan& plan, const std::vector<const Plan::Launch*>& steps) {
  for (int step = std::ssize(steps) - 1; step >= 0; --step) {
    const Kernel& kernel = plan.kernels[plan.launches[step].kernel];
    const auto always_finishes = kernel.backend->traits().always_finishes;
    if (always_finishes == nullptr || !always_finishes(kernel)) return step + 1;
    const bool starts = step == 0 || steps[step - 1] != steps[step];
    if (starts && !steps[step]->allocations.empty()) return step;
  }
  return 0;
}

// Whether the launch uses the two buffers only in its last pass, a map, which reads each element of
// the input at the point where it writes that element of the result.
bool goes_in_step(const Plan& plan, const Plan::Launch& launch, int input, int result) {
  if (launch.kernel >= std::ssize(plan.kernels)) return false;
  const Kernel& kernel = plan.kernels[launch.kernel];
  if (kernel.kind == Kernel::Kind::kRows) return false;
  const auto suits = [&](const Pass& pass, int number, const Argument& array) {
    if (number == kNoBuffer) return true;
    const auto [buffer, offset, bytes] = launch.arguments[number];
    if (buffer != input && buffer != result) return true;
    return &pass == &kernel.passes.back() && is<Map>(pass.primitive) && offset == 0 &&
           array.layout.offset == 0 && array.layout.contiguous() &&
           element_count(pass.domain) * array.dtype.itemsize() == plan.buffers[buffer].bytes;
  };
  return std::ranges::all_of(kernel.passes, [&](const Pass& pass) {
    bool all = true;
    for (int i = 0; i < pass.reads.size(); ++i)
      all &= suits(pass, pass.reads[i], pass.arguments[i]);
    for (int i = 0; i < pass.writes.size(); ++i)
      all &= suits(pass, pass.writes[i], pass.outputs[i]);
    return all;
  });
}

}  // namespace

void find_reuses(Plan& plan) {
  const auto is_large = [&](int buffer) { return plan.buffers[buffer].bytes >= kFewestBytes; };
  std::vector<bool> is_result(plan.buffers.size());
  for (const std::optional<Plan::Output>& output : plan.outputs) {
    if (output) is_result[output->buffer] = true;
  }
  const std::vector<const Plan::Launch*> steps = steps_of(plan);
  std::vector<const Plan::Launch*> last_readers(plan.inputs);
  for (size_t step = 0; step < steps.size(); ++step) {
    for (const Plan::Reference& argument : plan.launches[step].arguments) {
      if (argument.buffer < plan.inputs) last_readers[argument.buffer] = steps[step];
    }
  }

  const int first_safe = first_safe_step(plan, steps);
  std::vector<bool> is_begun(plan.buffers.size());
  const auto kind_of = [&](int buffer) {
    return std::pair(plan.buffers[buffer].backend, plan.buffers[buffer].bytes);
  };
  // Inputs that no launch will read again.
  std::multimap<std::pair<Backend*, int64_t>, int> spent;
  for (int step = 0; step < std::ssize(steps); ++step) {
    const Plan::Launch& launch = *steps[step];
    if (step > 0 && steps[step - 1] == &launch) continue;
    std::vector<int> ending;
    for (const auto [buffer, offset, bytes] : launch.arguments) {
      if (buffer >= plan.inputs || last_readers[buffer] != &launch) continue;
      last_readers[buffer] = nullptr;
      if (!is_result[buffer] && is_large(buffer)) ending.push_back(buffer);
    }
    for (const Plan::Reference& argument : launch.arguments) {
      const int result = argument.buffer;
      if (result < plan.inputs || !is_result[result] || is_begun[result]) continue;
      is_begun[result] = true;
      if (step < first_safe || !is_large(result)) continue;
      Plan::Reuse reuse = {result};
      for (const int input : ending) {
        if (kind_of(input) == kind_of(result) && goes_in_step(plan, launch, input, result)) {
          reuse.inputs.push_back(input);
        }
      }
      if (const auto earlier = spent.find(kind_of(result)); earlier != spent.end()) {
        reuse.inputs.push_back(spent.extract(earlier).mapped());
      }
      if (!reuse.inputs.empty()) plan.reuses.push_back(std::move(reuse));
    }
    for (const int input : ending) spent.emplace(kind_of(input), input);
  }
}

}  // namespace weft::detail

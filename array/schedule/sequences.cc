#include "weft/array/schedule/sequences.h"

#include <algorithm>
#include <set>
#include <span>

#include "weft/array/schedule/backend.h"

namespace weft::detail {
namespace {

// A sequence holds all of its buffers from start to end. Past this many bytes of arguments, a
// longer one would cost memory and save no time.
constexpr int64_t kMostBytes = int64_t{1} << 30;

// Where the sequence that starts with launch `first` ends.
int end_of_sequence(const Plan& plan, int first) {
  const Backend* backend = plan.kernels[plan.launches[first].kernel].backend;
  if (const auto own = backend->traits().end_of_sequence) return own(plan, first);
  int end = first;
  for (int64_t bytes = 0; end < std::ssize(plan.launches) && bytes < kMostBytes &&
                          end - first < backend->traits().longest_sequence;
       ++end) {
    const Kernel& kernel = plan.kernels[plan.launches[end].kernel];
    const Primitive& primitive = kernel.passes.front().primitive;
    if (kernel.backend != backend || is_black_box(primitive) || is<Transfer>(primitive)) break;
    for (const Plan::Reference& argument : plan.launches[end].arguments) bytes += argument.bytes;
  }
  return end;
}

Plan::Launch as_one(const Plan& plan, std::span<const Plan::Launch> launches) {
  Plan::Launch whole = {static_cast<int>(plan.kernels.size() + plan.sequences.size())};
  std::set<int> allocated;
  std::set<int> given;
  for (const Plan::Launch& launch : launches) {
    allocated.insert(launch.allocations.begin(), launch.allocations.end());
    for (const Plan::Reference& argument : launch.arguments) given.insert(argument.buffer);
    for (const int buffer : launch.releases) {
      // A back end without an arena places the sequence's own temporaries.
      if (plan.buffers[buffer].backend->traits().arena_alignment == 0 &&
          allocated.erase(buffer) > 0) {
        given.erase(buffer);
      } else {
        whole.releases.push_back(buffer);
      }
    }
  }
  whole.allocations.append(allocated);
  for (const int buffer : given) whole.arguments.push_back({buffer, 0, plan.buffers[buffer].bytes});
  return whole;
}

}  // namespace

void find_sequences(Plan& plan) {
  for (int first = 0; first < std::ssize(plan.launches);) {
    const int end = end_of_sequence(plan, first);
    if (end - first > 1) {
      const auto launches = std::span(plan.launches).subspan(first, end - first);
      plan.sequences.push_back({first, end, as_one(plan, launches)});
    }
    first = std::max(end, first + 1);
  }
}

}  // namespace weft::detail

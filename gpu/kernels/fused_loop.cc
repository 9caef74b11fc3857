#include "weft/gpu/kernels/fused_loop.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "weft/gpu/kernels/commands.h"
#include "weft/gpu/kernels/late_errors.h"
#include "weft/gpu/kernels/loop_step.h"
#include "weft/gpu/runtime/routine_cache.h"

namespace weft::detail::gpu {
namespace {

// A slow device does about this many multiply-adds in the time in which one thread does one.
constexpr double kThreadsAtOnce = 2048;
constexpr int64_t kMostSteps = 1024;

class GpuLoop final : public FusedLoop {
 public:
  GpuLoop(Runtime& runtime, LoopStep step, LoopMethod method)
      : runtime_(runtime), step_(std::move(step)), method_(std::move(method)) {}

  // Other groups can wait for a later batch, but a thread's steps cannot.
  int64_t most_steps(int64_t) const override {
    const double fitting = static_cast<double>(runtime_.capabilities().most_work) / serial_work();
    return std::clamp<int64_t>(static_cast<int64_t>(fitting), 1, kMostSteps);
  }

  void launch(int64_t steps, std::span<const Binding> buffers) const override {
    runtime_.driver().check_usable();
    routines_.run(buffers, steps, [&](const Signature& signature) {
      return std::make_shared<const Routine>(commands(signature, steps), signature.size());
    });
  }

 private:
  double serial_work() const { return method_.serial_work * kThreadsAtOnce; }

  CommandList commands(const Signature& signature, int64_t steps) const {
    CommandList list(runtime_, signature);
    Dispatch dispatch(list, "loop");
    const Parameter count = dispatch.count(steps);
    dispatch.option(step_.is_while);
    dispatch.set_work(static_cast<double>(steps) * std::max(method_.work, serial_work()));
    method_.run(dispatch, step_, [&](const auto& goes_on, const auto& body) {
      for_range(0, count, 1, [&](Value step) {
        if (step_.is_while) break_unless(goes_on());
        body(step, lesser(step + 1, count - 1));
      });
    });
    add_error_flows(list);
    return list;
  }

  // Follows the errors through step after step, so that they can pass through every carry.
  void add_error_flows(CommandList& list) const {
    std::vector<ErrorFlow> flows;
    for (const Pass& pass : step_.passes)
      std::ranges::move(error_flows(list, pass), std::back_inserter(flows));
    struct Causes {
      std::set<int> inputs;
      std::set<int> checks;
    };
    std::map<int, Causes> causes;
    for (int input = 0; input < step_.inputs; ++input) causes[input].inputs = {input};
    for (int round = 0; round <= step_.carries(); ++round) {
      for (const ErrorFlow& flow : flows) {
        Causes& own = causes[flow.buffer];
        own.checks.insert(flow.checks.begin(), flow.checks.end());
        for (const int source : flow.sources) {
          Causes theirs = causes[source];
          own.inputs.merge(theirs.inputs);
          own.checks.merge(theirs.checks);
        }
      }
    }
    std::set<int> written;
    for (const ErrorFlow& flow : flows) {
      if (flow.buffer >= step_.inputs || !written.insert(flow.buffer).second) continue;
      ErrorFlow whole = {
          step_.is_carry(flow.buffer) ? step_.result_of(flow.buffer) : flow.buffer, {}, {}};
      whole.sources.append(causes[flow.buffer].inputs);
      whole.checks.append(causes[flow.buffer].checks);
      list.add(std::move(whole));
    }
  }

  Runtime& runtime_;
  LoopStep step_;
  LoopMethod method_;
  RoutineCache routines_;
};

}  // namespace

std::unique_ptr<const FusedLoop> make_fused_loop(Runtime& runtime, const LoopBody& body) {
  std::optional<LoopStep> step = LoopStep::of(body);
  if (!step || !can_bind(runtime.capabilities(), step->passes, step->inputs)) return nullptr;
  std::optional<LoopMethod> method = loop_in_registers(*step);
  if (!method) method = loop_in_a_group(*step, runtime.capabilities());
  if (!method) return nullptr;
  return std::make_unique<const GpuLoop>(runtime, *std::move(step), *std::move(method));
}

}  // namespace weft::detail::gpu

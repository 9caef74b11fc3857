#include "weft/graph/specialization.h"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "weft/array/base/fork.h"
#include "weft/array/prim.h"
#include "weft/array/prim/nodes.h"
#include "weft/array/runtime/apply.h"
#include "weft/array/slice_scope.h"
#include "weft/graph/rules/call.h"
#include "weft/graph/state_swapper.h"

namespace weft::detail {
namespace {

using prim::nodes_of;
using HiddenState = Specialization::HiddenState;

// Also notes the flags that the function reads, and leaves them as it found them.
class FlagWatcher final : public StateSwapper {
 public:
  explicit FlagWatcher(const ScopedTrace& trace) : StateSwapper(trace) {}
  ~FlagWatcher() {
    for (const auto& [flag, before, after] : assumptions_) {
      if (*flag != before) *flag = before;
    }
  }

  void on_flag(const std::shared_ptr<bool>& flag) override {
    if (seen_.insert(flag.get()).second) assumptions_.push_back({flag, *flag, *flag});
  }

  std::vector<Specialization::Assumption> assumptions() {
    for (auto& [flag, before, after] : assumptions_) after = flag.use_count() > 1 ? *flag : before;
    return assumptions_;
  }

 private:
  std::vector<Specialization::Assumption> assumptions_;
  std::unordered_set<const bool*> seen_;
};

// Adds the states to a plan's inputs, and those that have changed to its outputs.
std::vector<HiddenState> collect(const SwappedStates& swapped, std::vector<Array>& inputs,
                                 std::vector<Array>& outputs) {
  std::vector<HiddenState> states;
  for (const SwappedState& state : swapped.states) {
    inputs.push_back(state.placeholder);
    if (state.is_written()) outputs.push_back(state.last);
    states.push_back({state.cell, state.placeholder, state.is_written()});
  }
  return states;
}

// Never waits while it holds a lock, since a trace may be waiting for that one.
std::vector<StateLock> lock_all(std::span<const HiddenState> states) {
  std::vector<StateLock> locks;
  locks.reserve(states.size());
  while (locks.size() < states.size()) {
    ForkSafeMutex& next = states[locks.size()].cell->mutex;
    if (locks.emplace_back(next, std::try_to_lock)) continue;
    locks.clear();
    const std::lock_guard wait(next);
  }
  return locks;
}

// A GPU keeps a number from the host outside its memory, and reads it with other shaders than a
// result. Copying a state's first value spares the second call from compiling them all again.
Array as_plan_input(const HiddenState& state) {
  const Array value = prim::in_c_order(state.cell->value);
  const Node& node = *node_of(value);
  const bool is_hosts =
      value.device() != Device::cpu() && node.computed() && node.buffer()->data() != nullptr;
  return state.written && is_hosts ? prim::copy(value) : value;
}

bool still_fits(const HiddenState& state) {
  const Array& value = state.cell->value;
  return value.shape() == state.placeholder.shape() && value.dtype() == state.placeholder.dtype() &&
         value.device() == state.placeholder.device();
}

bool holds_tracked_array(const HiddenState& state) { return is_tracked(state.cell->value); }

// Whether another trace follows something that the needed part of a closed tape reads.
bool reads_tracked_array(const Tape& tape) {
  return std::ranges::any_of(tape, [](const TapeEntry& entry) {
    return std::ranges::any_of(entry.recipe->operands(), &Node::tracked);
  });
}

bool holds_users_rule(const Function& function) {
  return any_equation(function, [](const Function::Equation& equation) {
    const auto* custom = std::get_if<CustomRule>(&equation.primitive);
    return custom != nullptr && custom->rule && custom->rule->author == prim::Author::kUser;
  });
}

}  // namespace

std::shared_ptr<const Specialization> Specialization::trace(std::span<const Array> inputs,
                                                            const JitBody& body, Use use) {
  ScopedTrace trace(Trace::Kind::kStaging);
  std::shared_ptr<Specialization> plan = record(trace, inputs, body, use);
  if (plan == nullptr) return nullptr;
  // Each traced array shares the trace, and by now only the states' placeholders should be left.
  const int64_t traced_arrays = trace.trace().use_count() - 1;
  plan->captures_.settle(/*kept_a_traced_array=*/traced_arrays > std::ssize(plan->states_));
  return plan;
}

std::shared_ptr<Specialization> Specialization::record(ScopedTrace& trace,
                                                       std::span<const Array> inputs,
                                                       const JitBody& body, Use use) {
  FlagWatcher swapper(trace);
  std::vector<Array> placeholders;
  Captures captures;
  JitResult result = [&] {
    const CaptureScope capturing(captures);
    std::vector<Array> passed;
    for (const Array& input : inputs) {
      const CaptureScope::Suspension arguments_are_not_captured;
      passed.push_back(pass_placeholder(input, trace, placeholders));
    }
    return body(passed);
  }();

  const OpScope scope("jit");
  std::vector<Array>& outputs = result.leaves;
  const SwappedStates swapped = swapper.finish();
  std::vector<HiddenState> states = collect(swapped, placeholders, outputs);
  const auto output_nodes = nodes_of(outputs);
  const auto input_nodes = nodes_of(placeholders);
  const Tape tape = needed_for(trace.close(), output_nodes);
  if (std::ranges::any_of(outputs, is_tracked) || reads_tracked_array(tape)) return nullptr;
  if (use == Use::kPlain &&
      std::ranges::any_of(swapped.states, is_tracked, &SwappedState::original))
    return nullptr;
  Closure closure = close_over(tape, input_nodes, output_nodes);
  if (use == Use::kTransformed) {
    // What a generator draws in a slice of `vmap` depends on when it was made.
    const bool writes_in_slice =
        SliceScope::current_id() != 0 && std::ranges::any_of(states, &HiddenState::written);
    if (writes_in_slice || holds_users_rule(closure.function)) return nullptr;
  }
  return std::make_shared<Specialization>(std::move(closure), use, std::move(states),
                                          swapper.assumptions(), std::move(captures),
                                          std::move(result.form));
}

Specialization::Specialization(Closure closure, Use use, std::vector<HiddenState> states,
                               std::vector<Assumption> assumptions, Captures captures,
                               std::shared_ptr<const void> form)
    : states_(std::move(states)),
      assumptions_(std::move(assumptions)),
      captures_(std::move(captures)),
      form_(std::move(form)),
      has_effect_(std::ranges::any_of(closure.function.equations, has_effect,
                                      &Function::Equation::primitive)) {
  if (use == Use::kPlain) {
    compiled_ = std::make_unique<const CompiledClosure>(std::move(closure));
  } else {
    callee_ = std::make_shared<const Callee>(std::move(closure));
  }
}

std::vector<Array> Specialization::run(std::span<const Array> inputs,
                                       std::span<const int> ending) const {
  return callee_ ? call(callee_, inputs) : prim::arrays_of((*compiled_)(nodes_of(inputs), ending));
}

std::optional<JitResult> Specialization::try_run(const JitArguments& arguments) const {
  const OpScope scope("jit");
  for (const auto& [flag, before, after] : assumptions_) {
    if (*flag != before) return std::nullopt;
  }
  std::vector<StateLock> locks = lock_all(states_);
  if (!std::ranges::all_of(states_, still_fits)) return std::nullopt;
  if (compiled_ && std::ranges::any_of(states_, holds_tracked_array)) return std::nullopt;
  std::vector<Array> given;
  given.reserve(arguments.inputs().size() + states_.size());
  SmallVector<int, 16> ending;
  JitResult result = {{}, form_};
  for (int i = 0; const Array& input : arguments.inputs()) {
    // The caller's reference, that of `arguments`, and that of `given`.
    ending.push_back(arguments.is_donated(i++) ? 3 : 0);
    append_inputs(input, given);
    if (node_of(given[ending.size() - 1]) != node_of(input)) ending.back() = 1;
    result.took_donations |= ending.back() > 1 && compiled_ && !plan().reuses.empty();
    ending.resize(static_cast<int>(given.size()), 0);
  }
  for (const HiddenState& state : states_) {
    given.push_back(as_plan_input(state));
    ending.push_back(state.written ? 2 : 0);
  }
  const auto written = std::ranges::count_if(states_, &HiddenState::written);
  if (written == 0) locks.clear();

  std::vector<Array> outputs = [&] {
    StateLoan loan;
    for (const HiddenState& state : states_) {
      if (has_effect_ && state.written) loan.add(*state.cell, state.placeholder);
    }
    return run(given, ending);
  }();
  auto next = outputs.begin();
  while (next != outputs.end() - written) result.leaves.emplace_back(std::move(*next++));
  for (const HiddenState& state : states_) {
    if (state.written) state.cell->value = std::move(*next++);
  }
  for (const auto& [flag, before, after] : assumptions_) {
    if (after != before) *flag = after;
  }
  return result;
}

}  // namespace weft::detail

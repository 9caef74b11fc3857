#include "weft/graph/cond.h"

#include <algorithm>
#include <utility>

#include "weft/array/prim.h"
#include "weft/graph/body.h"
#include "weft/graph/rules/cond.h"
#include "weft/graph/rules/replay.h"

namespace weft::detail {
namespace {

using Entry = BodyStates::Entry;
using enum BodyStates::Runs;

// One function, which takes the operands and then the states that it uses. It returns its results
// and then the states that it hands back.
struct Branch {
  Staged staged;
  FlatTree results;  // Placeholders, for their types.
  std::span<const Entry> states;
};

bool is_handed_back(const Entry& entry) {
  return entry.swapped.is_written() && !entry.is_own_stream;
}

Branch trace_branch(const TreeFunction& function, LeafSpan operands, BodyStates::Runs runs,
                    BodyStates& states) {
  Staging staging;
  Leaves inputs;
  Leaves passed;
  for (const Array& operand : operands)
    passed.push_back(pass_placeholder(operand, staging.scope(), inputs));
  Branch branch;
  branch.states = states.watch(staging, runs, [&] { branch.results = function(passed); });
  branch.results.leaves = as_plain_arrays(branch.results.leaves);
  Leaves outputs = branch.results.leaves;
  for (const Entry& entry : branch.states) {
    inputs.push_back(entry.swapped.placeholder);
    if (is_handed_back(entry)) outputs.push_back(entry.swapped.last);
  }
  branch.staged = staging.finish(inputs, outputs, Lifting::kArrays);
  return branch;
}

// The states that any branch hands back.
std::vector<const Entry*> written_by(std::span<const Branch> branches) {
  std::vector<const Entry*> written;
  for (const Branch& branch : branches) {
    for (const Entry& entry : branch.states) {
      const auto is_same = [&](const Entry* other) {
        return other->swapped.cell == entry.swapped.cell;
      };
      if (is_handed_back(entry) && std::ranges::none_of(written, is_same))
        written.push_back(&entry);
    }
  }
  return written;
}

// The branch, with a result for each of `written`: the value that it had, if this one leaves it
// alone. It takes `inputs`, and captures all else.
Staged with_every_state(const Branch& branch, LeafSpan inputs,
                        std::span<const Entry* const> written) {
  if (branch.states.empty() && written.empty()) return branch.staged;
  const auto run = [&](LeafSpan given) {
    Leaves arguments = joined({given});
    for (const Entry& entry : branch.states) arguments.push_back(entry.given);
    const Leaves outputs =
        inlined(*branch.staged.callee, joined({arguments, branch.staged.captures}));
    LeafSpan of_states = outputs;
    Leaves results = joined({take(of_states, branch.results.leaves.size())});
    const size_t first_state = results.size();
    for (const Entry* entry : written) results.push_back(entry->given);
    for (const Entry& own : branch.states) {
      if (!is_handed_back(own)) continue;
      const auto place = std::ranges::find(written, own.swapped.cell,
                                           [](const Entry* e) { return e->swapped.cell; });
      Array& value = results[first_state + (place - written.begin())];
      value = next_state(value, take(of_states, 1)[0]);
    }
    return results;
  };
  return stage(types_of(inputs), run, Lifting::kArrays);
}

Leaves run_branches(const Array& predicate, std::span<const Branch> branches, LeafSpan operands,
                    BodyStates& states) {
  Leaves inputs;
  for (const Array& operand : operands) append_inputs(operand, inputs);
  const std::vector<const Entry*> written = written_by(branches);
  std::vector<Staged> staged;
  for (const Branch& branch : branches) staged.push_back(with_every_state(branch, inputs, written));
  const auto [cond, all] = join_branches(predicate, staged, inputs);
  Leaves results = states.apply(cond, all);
  const size_t count = results.size() - written.size();
  for (size_t i = 0; i < written.size(); ++i)
    BodyStates::write_back(*written[i], results[count + i]);
  results.resize(count);
  return results;
}

}  // namespace

std::vector<Array> cond_leaves(const ArrayLike& predicate, const TreeFunction& if_true,
                               const TreeFunction& if_false, std::span<const Array> operands) {
  const CallScope scope("cond", Attribute("predicate", predicate), Arrays(operands));
  const Array flag = as_flag(predicate, "the predicate");
  BodyStates states;
  Branch branches[2];
  branches[1] = trace_branch(if_true, operands, kIfChosen, states);
  branches[0] = trace_branch(if_false, operands, kIfChosen, states);
  states.end_tracing();
  check_alike("the result", {branches[1].results, "if true"}, {branches[0].results, "if false"});
  return run_branches(flag, branches, operands, states);
}

std::vector<Array> checkpoint_leaves(const TreeFunction& function,
                                     std::span<const Array> operands) {
  const CallScope scope("checkpoint", Arrays(operands));
  BodyStates states;
  const Branch only = trace_branch(function, operands, kOnce, states);
  states.end_tracing();
  const Array takes_first = prim::constant(false, bool_, Device::cpu());
  return run_branches(takes_first, {&only, 1}, operands, states);
}

}  // namespace weft::detail

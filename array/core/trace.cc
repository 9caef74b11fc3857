#include "weft/array/core/trace.h"

#include <algorithm>
#include <unordered_set>

#include "weft/array/base/error.h"
#include "weft/array/base/op_scope.h"

namespace weft::detail {
namespace {

constinit thread_local int open_on_this_thread = 0;

}  // namespace

void Trace::record(Node& node) {
  if (kind_ == Kind::kVariables) {
    node.call = OpScope::current_call();
    return;
  }
  const std::lock_guard lock(mutex_);
  if (open()) tape_.push_back({NodeRef::share(&node), node.recipe});
}

ScopedTrace::ScopedTrace(Trace::Kind kind) : trace_(std::make_shared<Trace>(kind)) {
  ++open_on_this_thread;
}

ScopedTrace::~ScopedTrace() {
  if (trace_->open()) close();
}

bool ScopedTrace::any_open() { return open_on_this_thread > 0; }

Tape ScopedTrace::close() {
  --open_on_this_thread;
  Tape tape;
  {
    const std::lock_guard lock(trace_->mutex_);
    trace_->open_.store(false, std::memory_order_release);
    tape.swap(trace_->tape_);
  }
  const std::lock_guard lock(graph_mutex());
  for (const auto& [node, recipe] : tape) {
    if ((node->computed() || node->abstract) && !node->tracked()) node->recipe.reset();
  }
  return tape;
}

Tape needed_for(Tape tape, Operands outputs) {
  std::unordered_set<const Node*> wanted(outputs.begin(), outputs.end(), tape.size());
  Tape needed;
  for (; !tape.empty(); tape.pop_back()) {
    if (wanted.erase(tape.back().node.get()) == 0) continue;
    const Operands operands = tape.back().recipe->operands();
    wanted.insert(operands.begin(), operands.end());
    needed.push_back(std::move(tape.back()));
  }
  std::ranges::reverse(needed);
  return needed;
}

void check_not_escaped(const Node& node) {
  for (const std::shared_ptr<Trace>& trace : node.traces) {
    if (trace->kind() == Trace::Kind::kAbstract && !trace->open()) {
      throw TraceError(
          "this array escaped from a call of jit or vmap, where it only stood for a value; return "
          "it from the function instead of storing it");
    }
  }
}

}  // namespace weft::detail

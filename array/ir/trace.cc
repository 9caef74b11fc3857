#include "weft/array/ir/trace.h"

#include <algorithm>
#include <ranges>

#include "weft/array/base/error.h"
#include "weft/array/base/hash.h"
#include "weft/array/ir/call_recording.h"
#include "weft/array/ir/node_table.h"

namespace weft::detail {
namespace {

constinit std::atomic<uint64_t> traces_made = 0;
constinit thread_local int open_on_this_thread = 0;
constinit thread_local const ScopedTrace* innermost = nullptr;

}  // namespace

Trace::Trace(Kind kind) : kind_(kind), serial_(++traces_made) {}

void Trace::record(TapeEntry entry) {
  if (kind_ == Kind::kVariables) {
    if (const std::shared_ptr<CallRecord> call = CallRecording::current()) {
      for (const NodeRef& result : entry.results) NodeTable<CallRecord>::set(*result, call);
    }
    return;
  }
  const std::lock_guard lock(mutex_);
  if (open()) tape_.push_back(std::move(entry));
}

ScopedTrace::ScopedTrace(Trace::Kind kind)
    : trace_(std::make_shared<Trace>(kind)), outer_abstract_(innermost) {
  ++open_on_this_thread;
  if (trace_->is_abstract()) innermost = this;
}

ScopedTrace::~ScopedTrace() {
  if (trace_->open()) close();
}

bool ScopedTrace::any_open() { return open_on_this_thread > 0; }

const ScopedTrace* ScopedTrace::innermost_abstract() { return innermost; }

bool ScopedTrace::any_open(Trace::Kind kind) {
  for (const ScopedTrace* scope = innermost; scope != nullptr; scope = scope->outer_abstract_) {
    if (scope->trace_->kind() == kind) return true;
  }
  return false;
}

void ScopedTrace::disown_effects() {
  const std::lock_guard lock(trace_->mutex_);
  for (TapeEntry& entry : trace_->tape_) entry.owns_effect = false;
}

Tape ScopedTrace::close() {
  --open_on_this_thread;
  if (trace_->is_abstract()) innermost = outer_abstract_;
  Tape tape;
  {
    const std::lock_guard lock(trace_->mutex_);
    trace_->open_.store(false, std::memory_order_release);
    tape.swap(trace_->tape_);
  }
  const std::lock_guard lock(graph_mutex());
  for (const TapeEntry& entry : tape) {
    for (const NodeRef& node : entry.results) {
      if ((node->computed() || node->abstract) && !node->tracked()) node->recipe.reset();
    }
  }
  return tape;
}

Tape needed_for(Tape tape, Operands outputs, Operands inputs) {
  AddressMap<bool> is_wanted;
  const auto want = [&](Operands nodes, bool wanted) {
    for (const Node* node : nodes) {
      if (is_wanted.find(node) == nullptr) is_wanted.insert(node, wanted);
    }
  };
  const auto wanted = [&](const NodeRef& node) {
    const bool* found = is_wanted.find(node.get());
    return found != nullptr && *found;
  };
  want(inputs, false);
  want(outputs, true);
  for (TapeEntry& entry : std::views::reverse(tape)) {
    if (entry.owns_effect || std::ranges::any_of(entry.results, wanted)) {
      want(entry.recipe->operands(), true);
    } else {
      entry.recipe.reset();
    }
  }
  std::erase_if(tape, [](const TapeEntry& entry) { return entry.recipe == nullptr; });
  return tape;
}

int derivatives_through(const Node& node) {
  const auto differentiates = [](const auto& trace) {
    return trace->open() && !trace->is_abstract();
  };
  return static_cast<int>(std::ranges::count_if(node.traces, differentiates));
}

void check_not_escaped(const Node& node) {
  for (const std::shared_ptr<Trace>& trace : node.traces) {
    if (trace->is_abstract() && !trace->open()) {
      throw TraceError(
          "this array escaped from a call of jit or vmap, where it only stood for a value; return "
          "it from the function instead of storing it");
    }
  }
}

}  // namespace weft::detail

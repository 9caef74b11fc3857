#include "weft/array/ir/trace.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "weft/array/base/error.h"
#include "weft/array/base/hash.h"
#include "weft/array/ir/call_recording.h"
#include "weft/array/ir/node_table.h"

namespace weft::detail {
namespace {

constinit std::atomic<uint64_t> traces_made = 0;
constinit thread_local int open_on_this_thread = 0;
constinit thread_local const ScopedTrace* innermost = nullptr;
constinit thread_local const HiddenTraces* hidden = nullptr;

}  // namespace

Trace::Trace(Kind kind, Reach reach, ForwardRule rule)
    : kind_(kind), reach_(reach), forward_rule_(rule), serial_(++traces_made) {}

bool Trace::is_active() const {
  if (kind_ == Kind::kVariables) return true;
  for (const HiddenTraces* range = hidden; range != nullptr; range = range->outer_) {
    if (range->first_ <= serial_ && serial_ <= range->last_) return false;
  }
  return open();
}

void Trace::record(TapeEntry entry) {
  if (kind_ == Kind::kForward) return;
  if (kind_ == Kind::kVariables) {
    if (const std::shared_ptr<CallRecord> call = CallRecording::current()) {
      for (const NodeRef& result : entry.results) NodeTable<CallRecord>::set(*result, call);
    }
    return;
  }
  const std::lock_guard lock(mutex_);
  if (open()) tape_.push_back(std::move(entry));
}

HiddenTraces::HiddenTraces(const Trace& first)
    : first_(first.serial_), last_(traces_made), outer_(std::exchange(hidden, this)) {}

HiddenTraces::~HiddenTraces() { hidden = outer_; }

ScopedTrace::ScopedTrace(Trace::Kind kind, Trace::Reach reach)
    : ScopedTrace(std::make_shared<Trace>(kind, reach)) {}

ScopedTrace::ScopedTrace(ForwardRule rule)
    : ScopedTrace(std::make_shared<Trace>(Trace::Kind::kForward, Trace::Reach::kShared, rule)) {}

ScopedTrace::ScopedTrace(std::shared_ptr<Trace> trace)
    : trace_(std::move(trace)), outer_abstract_(innermost) {
  count(1);
  if (trace_->is_abstract()) innermost = this;
}

void ScopedTrace::count(int change) const {
  open_on_this_thread += change;
  if (trace_->reach() == Trace::Reach::kBranch) open_branches_ += change;
  if (trace_->kind() == Trace::Kind::kForward) open_forward_ += change;
}

ScopedTrace::~ScopedTrace() {
  if (trace_->open()) close();
}

bool ScopedTrace::any_open() { return open_on_this_thread > 0; }

bool ScopedTrace::any_open(Trace::Kind kind) {
  for (const ScopedTrace* scope = innermost; scope != nullptr; scope = scope->outer_abstract_) {
    if (scope->trace_->kind() == kind && scope->trace_->is_active()) return true;
  }
  return false;
}

const ScopedTrace* ScopedTrace::innermost_abstract() {
  const ScopedTrace* scope = innermost;
  while (scope != nullptr && !scope->trace_->is_active()) scope = scope->outer_abstract_;
  return scope;
}

const ScopedTrace* ScopedTrace::find_innermost_branch() {
  for (const ScopedTrace* scope = innermost; scope != nullptr; scope = scope->outer_abstract_) {
    if (scope->trace_->reach() == Trace::Reach::kBranch && scope->trace_->is_active()) return scope;
  }
  return nullptr;
}

void ScopedTrace::disown_effects() {
  const std::lock_guard lock(trace_->mutex_);
  for (TapeEntry& entry : trace_->tape_) entry.owns_effect = false;
}

Tape ScopedTrace::close() {
  count(-1);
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
      if (node->abstract && std::ranges::none_of(node->traces, &Trace::open)) node->recipe.reset();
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

bool is_differentiated(const Node& node) {
  return std::ranges::any_of(node.traces, [](const std::shared_ptr<Trace>& trace) {
    return trace->is_active() && !trace->is_abstract() && trace->kind() != Trace::Kind::kRecording;
  });
}

void check_not_escaped(const Node& node) {
  for (const std::shared_ptr<Trace>& trace : node.traces) {
    if (trace->is_abstract() && !trace->open()) {
      throw TraceError(
          "this array escaped from a call of jit or vmap, or from a loop or a branch, where it "
          "only stood for a value; return it from the function instead of storing it, and hand it "
          "to a custom rule or a host function as an argument, since those run later");
    }
  }
}

}  // namespace weft::detail

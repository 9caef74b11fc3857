#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "weft/array/base/function_ref.h"
#include "weft/array/ir/node.h"

namespace weft::detail {

using Results = SmallVector<NodeRef, 1>;

// One operation that a trace saw.
struct TapeEntry {
  Results results;
  std::shared_ptr<const Recipe> recipe;
  // It has an effect, which whoever takes this tape must bring about. Enclosing traces may have
  // seen it too, but will see it again when the tape is replayed.
  bool owns_effect = false;
};

// In order of creation, so operands come before their consumers.
using Tape = std::vector<TapeEntry>;

// An operation that a forward trace is asked to carry out.
struct Interception {
  const Trace& trace;
  const Primitive& primitive;
  Operands operands;
  Operands values;               // The operands without their tangents, for pending work to hold.
  FunctionRef<Results()> apply;  // Carries it out on those.
  bool overwrites_first;         // The first operand, and so its tangent, is not used again.
};

// Its results, each with a tangent or null. What a tangent is, only the rule knows.
struct Duals {
  Results values;
  SmallVector<std::shared_ptr<void>, 1> tangents;
};
using ForwardRule = Duals (*)(const Interception&);

// Follows every node that descends from some chosen ones, for as long as it is open. A node may
// descend from several traces, which is how transforms nest.
class Trace {
 public:
  enum class Kind : uint8_t {
    kReverse,    // Its nodes have values, and it records those that a derivative reads.
    kRecording,  // The same, but it records all of them, and takes no derivative.
    kForward,    // It records nothing: each operation computes a tangent beside its value.
    kBatching,   // For `vmap`. It starts from placeholders, so its nodes have no values.
    kStaging,    // The same, for a tape that becomes a Function.
    kVariables,  // It never closes and records nothing; its nodes keep their recipes and calls.
  };

  // What a staging trace takes in.
  enum class Reach : uint8_t {
    kShared,  // What descends from its placeholders, which the enclosing traces follow too.
    // The same, but they do not: they see the traced function as one operation. What does not
    // depend on a placeholder is thus hoisted out of it.
    kBody,
    // Also whatever else is costly, may fail or is tracked, since the function may not run at all.
    kBranch,
  };

  explicit Trace(Kind kind, Reach reach = Reach::kShared, ForwardRule rule = nullptr);

  Kind kind() const { return kind_; }
  Reach reach() const { return reach_; }
  ForwardRule forward_rule() const { return forward_rule_; }
  bool is_abstract() const { return kind_ == Kind::kBatching || kind_ == Kind::kStaging; }
  bool open() const { return open_.load(std::memory_order_acquire); }
  // Whether it is open, and not hidden from the calling thread.
  bool is_active() const;
  bool opened_after(const Trace& other) const { return serial_ > other.serial_; }

  // The results are not yet visible to other threads.
  void record(TapeEntry entry);

 private:
  friend class HiddenTraces;
  friend class ScopedTrace;

  const Kind kind_;
  const Reach reach_;
  const ForwardRule forward_rule_;
  const uint64_t serial_;
  std::atomic<bool> open_ = true;
  std::mutex mutex_;
  Tape tape_;
};

// While it lives, this thread's operations are not followed by `first`, nor by the traces that have
// opened between that and now. A transform's own work is seen only by those that enclose it.
class HiddenTraces {
 public:
  explicit HiddenTraces(const Trace& first);
  HiddenTraces(const HiddenTraces&) = delete;
  HiddenTraces& operator=(const HiddenTraces&) = delete;
  ~HiddenTraces();

 private:
  friend class Trace;

  uint64_t first_;
  uint64_t last_;
  const HiddenTraces* outer_;
};

// The trace of one call of a transform. Abstract ones end in the reverse order of their starts.
class ScopedTrace {
 public:
  explicit ScopedTrace(Trace::Kind kind, Trace::Reach reach = Trace::Reach::kShared);
  explicit ScopedTrace(ForwardRule rule);
  ScopedTrace(const ScopedTrace&) = delete;
  ScopedTrace& operator=(const ScopedTrace&) = delete;
  ~ScopedTrace();

  // Whether the calling thread is inside a transform.
  static bool any_open();
  // Whether it is inside an active trace of this abstract kind.
  static bool any_open(Trace::Kind kind);
  // The active abstract trace that it opened last, or null.
  static const ScopedTrace* innermost_abstract();
  // The same, among those that reach as a branch does.
  static const ScopedTrace* innermost_branch() {
    return open_branches_ > 0 ? find_innermost_branch() : nullptr;
  }
  // Whether any thread is in forward mode.
  static bool any_forward() { return open_forward_.load(std::memory_order_relaxed) > 0; }

  const std::shared_ptr<Trace>& trace() const { return trace_; }

  // The effects that have been recorded so far are not to happen.
  void disown_effects();

  // Ends the trace and hands over its record. Nodes that no other trace tracks forget how they
  // were made, so whatever the traced function leaves behind holds no history.
  Tape close();

 private:
  explicit ScopedTrace(std::shared_ptr<Trace> trace);
  static const ScopedTrace* find_innermost_branch();
  void count(int change) const;

  static constinit inline thread_local int open_branches_ = 0;
  static constinit inline std::atomic<int> open_forward_ = 0;
  std::shared_ptr<Trace> trace_;
  const ScopedTrace* outer_abstract_;
};

// The entries of `tape` on which `outputs` and its effects depend, as far back as `inputs`.
Tape needed_for(Tape tape, Operands outputs, Operands inputs = {});

// Whether an active trace takes a derivative through the node.
bool is_differentiated(const Node& node);

// Throws a TraceError if `node` belongs to an abstract trace that has ended.
void check_not_escaped(const Node& node);

}  // namespace weft::detail

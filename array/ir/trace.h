#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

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

// Follows every node that descends from some chosen ones, for as long as it is open. A node may
// descend from several traces, which is how transforms nest.
class Trace {
 public:
  enum class Kind : uint8_t {
    kConcrete,   // For a derivative. Its nodes have values, and it records them.
    kBatching,   // For `vmap`. It starts from placeholders, so its nodes have no values.
    kStaging,    // The same, for a tape that becomes a Function.
    kVariables,  // It never closes and records nothing; its nodes keep their recipes and calls.
  };

  explicit Trace(Kind kind);

  Kind kind() const { return kind_; }
  bool is_abstract() const { return kind_ == Kind::kBatching || kind_ == Kind::kStaging; }
  bool open() const { return open_.load(std::memory_order_acquire); }
  bool opened_after(const Trace& other) const { return serial_ > other.serial_; }

  // The results are not yet visible to other threads.
  void record(TapeEntry entry);

 private:
  friend class ScopedTrace;

  const Kind kind_;
  const uint64_t serial_;
  std::atomic<bool> open_ = true;
  std::mutex mutex_;
  Tape tape_;
};

// The trace of one call of a transform. Abstract ones end in the reverse order of their starts.
class ScopedTrace {
 public:
  explicit ScopedTrace(Trace::Kind kind);
  ScopedTrace(const ScopedTrace&) = delete;
  ScopedTrace& operator=(const ScopedTrace&) = delete;
  ~ScopedTrace();

  // Whether the calling thread is inside a transform.
  static bool any_open();
  // The abstract trace that it opened last, or null.
  static const ScopedTrace* innermost_abstract();
  // Whether it is inside a trace of this abstract kind.
  static bool any_open(Trace::Kind kind);

  const std::shared_ptr<Trace>& trace() const { return trace_; }

  // The effects that have been recorded so far are not to happen.
  void disown_effects();

  // Ends the trace and hands over its record. Nodes that no other trace tracks forget how they
  // were made, so whatever the traced function leaves behind holds no history.
  Tape close();

 private:
  std::shared_ptr<Trace> trace_;
  const ScopedTrace* outer_abstract_;
};

// The entries of `tape` on which `outputs` and its effects depend, as far back as `inputs`.
Tape needed_for(Tape tape, Operands outputs, Operands inputs = {});

// How many open traces take derivatives through the node.
int derivatives_through(const Node& node);

// Throws a TraceError if `node` belongs to an abstract trace that has ended.
void check_not_escaped(const Node& node);

}  // namespace weft::detail

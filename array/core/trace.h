#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "weft/array/core/node.h"

namespace weft::detail {

// One node that a trace saw being made.
struct TapeEntry {
  NodeRef node;
  std::shared_ptr<const Recipe> recipe;
};

// In order of creation, so operands come before their consumers.
using Tape = std::vector<TapeEntry>;

// Follows every node that descends from some chosen ones, for as long as it is open. A node may
// descend from several traces, which is how transforms nest.
class Trace {
 public:
  enum class Kind : uint8_t {
    kConcrete,   // Its nodes have values, and it records them.
    kAbstract,   // It starts from placeholders, so its nodes have none, and it records them.
    kVariables,  // It never closes and records nothing; its nodes keep their recipes and calls.
  };

  explicit Trace(Kind kind) : kind_(kind) {}

  Kind kind() const { return kind_; }
  bool open() const { return open_.load(std::memory_order_acquire); }

  // Adds `node`, which has its recipe and is not yet visible to other threads.
  void record(Node& node);

 private:
  friend class ScopedTrace;

  const Kind kind_;
  std::atomic<bool> open_ = true;
  std::mutex mutex_;
  Tape tape_;
};

// The trace of one call of a transform.
class ScopedTrace {
 public:
  explicit ScopedTrace(Trace::Kind kind);
  ScopedTrace(const ScopedTrace&) = delete;
  ScopedTrace& operator=(const ScopedTrace&) = delete;
  ~ScopedTrace();

  // Whether the calling thread is inside a transform.
  static bool any_open();

  const std::shared_ptr<Trace>& trace() const { return trace_; }

  // Ends the trace and hands over its record. Nodes that no other trace tracks forget how they
  // were made, so whatever the traced function leaves behind holds no history.
  Tape close();

 private:
  std::shared_ptr<Trace> trace_;
};

// The entries of `tape` on which `outputs` depend.
Tape needed_for(Tape tape, Operands outputs);

// Throws a TraceError if `node` belongs to an abstract trace that has ended.
void check_not_escaped(const Node& node);

}  // namespace weft::detail

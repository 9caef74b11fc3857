#pragma once

#include <mutex>
#include <span>

#include "weft/array/base/fork.h"
#include "weft/array/runtime/compiled_plan.h"
#include "weft/array/runtime/pending_graph.h"

namespace weft::detail {

// The inputs that pending work may write over, because nothing else can reach them. So
// `x = 0.9 * x + y` needs no second buffer.
//
// Two threads may otherwise compute one node at the same time. While this lives, another thread
// that wants one of its results has to wait for that instead.
class Donation {
 public:
  // `results` are the nodes that a run will publish. `held` are all references that the caller has
  // taken to the work's nodes. It does not hold `graph_mutex`.
  Donation(std::span<const NodeRef> inputs, Operands results, Operands held);
  Donation(const Donation&) = delete;
  Donation& operator=(const Donation&) = delete;
  ~Donation();

  // A flag for each input, or none at all.
  const CompiledPlan::Donated& inputs() const { return donated_; }

  // Whether some of what the graph reads is being written over. The caller holds `graph_mutex`.
  static bool affects(const PendingGraph& graph);
  // Until that is over. The caller no longer holds `graph_mutex`.
  static void wait();

 private:
  std::unique_lock<ForkSafeMutex> turn_;
  Operands results_;
  CompiledPlan::Donated donated_;
};

}  // namespace weft::detail

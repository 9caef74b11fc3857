#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "weft/array/runtime/closure.h"
#include "weft/graph/rules/leaves.h"

namespace weft::detail {

// An array for all the examples of a `vmap`. If it is batched, it has one more axis in front than
// it had in the trace, and else they share it.
struct Batch {
  Array array;
  bool batched;
};
using Batches = std::vector<Batch>;

// The results of `function` for each of `size` examples. Its effects happen once for each.
//
// The function runs once, with placeholders for what is batched. Its record is then replayed with a
// rule for each primitive, which builds ordinary nodes, so an enclosing transform can trace this.
Batches map_examples(const LeafFunction& function, std::span<const Batch> arguments, int64_t size);

// The same, where every argument and result has the first axis.
Leaves map_over_first_axis(const LeafFunction& function, LeafSpan batches, int64_t size);

// A callee for all the examples, traced once.
struct BatchedCallee {
  Callee::Ref callee;
  std::vector<bool> batched_results;
};
std::shared_ptr<const BatchedCallee> for_all_examples(const Callee& callee,
                                                      const std::vector<bool>& batched,
                                                      int64_t size);

Array with_batch(const Batch& value, int64_t size);
Leaves stacked(std::span<const Batch> values, int64_t size);
Batches as_batches(LeafSpan arrays, const std::vector<bool>& batched);
Batches all_batched(LeafSpan arrays);
Leaves arrays_of(std::span<const Batch> values);
std::vector<bool> which_are_batched(std::span<const Batch> values);
std::string key_of(const std::vector<bool>& batched, int64_t size);

}  // namespace weft::detail

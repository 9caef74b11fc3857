#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "weft/array/ir/trace.h"
#include "weft/array/prim.h"
#include "weft/array/runtime/apply.h"
#include "weft/graph/inspect.h"
#include "weft/graph/rules/recomputation.h"
#include "weft/graph/rules/replay.h"
#include "weft/graph/rules/reverse.h"

namespace weft {
namespace detail {
namespace {

Array array_of(Node* node) { return Array(NodeRef::share(node)); }

// The nodes from which `y` is made, as far back as the variables, with operands first.
std::vector<Node*> history_of(const Array& y) {
  struct Visit {
    Node* node;
    size_t next_operand;
  };
  std::vector<Node*> history;
  std::vector<Visit> path;
  std::unordered_set<const Node*> seen;
  const auto enter = [&](Node* node) {
    if (involves_variable(array_of(node)) && seen.insert(node).second) path.push_back({node, 0});
  };
  for (enter(node_of(y)); !path.empty();) {
    const Operands operands = path.back().node->recipe->operands();
    if (path.back().next_operand < operands.size()) {
      enter(operands[path.back().next_operand++]);
    } else {
      history.push_back(path.back().node);
      path.pop_back();
    }
  }
  return history;
}

// The part of a graph between `xs` and `y`, over stand-ins that have the same values and no
// history. On the nodes themselves, each step of the reverse pass would extend the graph.
class DetachedTape {
 public:
  DetachedTape(const Array& y, std::span<const Array> xs) {
    for (const Array& x : xs) sources_.insert(node_of(x));
    for (Node* node : history_of(y)) {
      const auto is_recorded = [&](const Node* operand) { return recorded_.contains(operand); };
      if (sources_.contains(node) || std::ranges::any_of(node->recipe->operands(), is_recorded)) {
        record(node);
      }
    }
    // Nothing flows to one that `y` does not depend on, so its gradient comes out as zeros.
    for (const Array& x : xs) record(node_of(x));
  }

  const Array& stand_in(Node* node) {
    const auto [entry, is_new] = stand_ins_.try_emplace(node);
    if (is_new) entry->second = prim::stop_gradient(array_of(node));
    return entry->second;
  }

  Tape take() {
    for (const auto& [position, indices] : result_indices_) run_again(tape_[position], indices);
    return std::move(tape_);
  }

 private:
  void record(Node* node) {
    if (!recorded_.insert(node).second) return;
    const Recipe& recipe = *node->recipe;
    const auto [known, is_new] = positions_.try_emplace(&recipe, tape_.size());
    if (is<Loop, Cond>(recipe.primitive())) {
      if (is_new) add_entry(recipe).results.clear();
      if (!is_inexact(node->dtype)) return;
      tape_[known->second].results.push_back(NodeRef::share(node_of(stand_in(node))));
      result_indices_[known->second].push_back(node->result_index);
      return;
    }
    if (is_new || !is<CustomRule>(recipe.primitive())) add_entry(recipe);
    Results& results =
        is<CustomRule>(recipe.primitive()) ? tape_[known->second].results : tape_.back().results;
    results[results.size() > 1 ? node->result_index : 0] = NodeRef::share(node_of(stand_in(node)));
  }

  // A custom rule needs all its results, even those that the user has dropped. Each has the value
  // of an operand.
  TapeEntry& add_entry(const Recipe& recipe) {
    SmallVector<Node*, kMaxArity> operands;
    for (Node* operand : recipe.operands()) operands.push_back(node_of(stand_in(operand)));
    const auto* custom = std::get_if<CustomRule>(&recipe.primitive());
    Results results(custom != nullptr && custom->rule ? custom->rule->results : 1, NodeRef());
    for (int i = 0; results.size() > 1 && i < results.size(); ++i) {
      results[i] = apply_view({Broadcast()}, operands[i], operands[i]->shape());
    }
    const OriginScope scope(recipe.origin());
    return tape_.emplace_back(TapeEntry{
        std::move(results), std::make_shared<const Recipe>(recipe.primitive(), operands)});
  }

  // A graph holds no residuals of a loop or a branch, and only the results with these indices. So
  // its entry becomes a custom rule that runs it again.
  static void run_again(TapeEntry& entry, const std::vector<int>& indices) {
    const auto again = [primitive = silenced(entry.recipe->primitive()), indices](LeafSpan given) {
      const Leaves all = apply_again(primitive, given, {});
      Leaves chosen;
      for (const int index : indices) chosen.push_back(all[index]);
      return chosen;
    };
    SmallVector<Node*, kMaxArity> operands;
    for (const NodeRef& result : entry.results) operands.push_back(result.get());
    operands.append(entry.recipe->operands());
    const int results = entry.results.size();
    const CustomRule rule = {std::make_shared<const DerivativeRule>(DerivativeRule{
        by_running_again(again), results, operands.size() - results, prim::Author::kWeft})};
    const OriginScope scope(entry.recipe->origin());
    entry.recipe = std::make_shared<const Recipe>(rule, operands);
  }

  std::unordered_map<const Recipe*, size_t> positions_;  // On the tape.
  std::unordered_map<size_t, std::vector<int>>
      result_indices_;  // By the position of a loop or branch.
  std::unordered_set<const Node*> sources_;
  std::unordered_set<const Node*> recorded_;
  std::unordered_map<const Node*, Array> stand_ins_;
  Tape tape_;
};

void check_differentiable(const Array& y, std::span<const Array> xs) {
  if (!is_float(y.dtype())) throw DTypeError(message("y must be a float, got {}", y.dtype()));
  for (size_t i = 0; i < xs.size(); ++i) {
    if (!involves_variable(xs[i])) {
      throw ValueError(
          message("xs[{}] is a constant; make it with variable() before computing y from it", i));
    }
    if (!is_inexact(xs[i].dtype())) {
      throw DTypeError(message("xs[{}] must be a float, got {}", i, xs[i].dtype()));
    }
  }
}

}  // namespace
}  // namespace detail

std::vector<Array> gradients(const Array& y, const std::vector<Array>& xs) {
  const detail::OpScope scope("gradients");
  detail::check_differentiable(y, xs);
  detail::DetachedTape tape(y, xs);
  std::vector<Array> inputs;
  inputs.reserve(xs.size());
  for (const Array& x : xs) inputs.push_back(tape.stand_in(detail::node_of(x)));
  const Array output = tape.stand_in(detail::node_of(y));
  const Array seed =
      detail::prim::broadcast(detail::prim::constant(1, y.dtype(), y.device()), y.shape());
  return detail::pull_back(tape.take(), inputs, {&output, 1}, {&seed, 1});
}

}  // namespace weft

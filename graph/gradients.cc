#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "weft/array/ir/trace.h"
#include "weft/array/prim.h"
#include "weft/array/runtime/apply.h"
#include "weft/graph/inspect.h"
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

  Tape take() { return std::move(tape_); }

 private:
  void record(Node* node) {
    if (!recorded_.insert(node).second) return;
    const Recipe& recipe = *node->recipe;
    const auto [known, is_new] = positions_.try_emplace(&recipe, tape_.size());
    if (is_new || !is<CustomRule>(recipe.primitive())) add_entry(recipe);
    Results& results =
        is<CustomRule>(recipe.primitive()) ? tape_[known->second].results : tape_.back().results;
    results[results.size() > 1 ? node->result_index : 0] = NodeRef::share(node_of(stand_in(node)));
  }

  // A custom rule needs all its results, even those that the user has dropped. Each has the value
  // of an operand.
  void add_entry(const Recipe& recipe) {
    SmallVector<Node*, kMaxArity> operands;
    for (Node* operand : recipe.operands()) operands.push_back(node_of(stand_in(operand)));
    const auto* custom = std::get_if<CustomRule>(&recipe.primitive());
    Results results(custom != nullptr && custom->rule ? custom->rule->results : 1, NodeRef());
    for (int i = 0; results.size() > 1 && i < results.size(); ++i) {
      results[i] = apply_view({Broadcast()}, operands[i], operands[i]->shape());
    }
    const OriginScope scope(recipe.origin());
    tape_.push_back(
        {std::move(results), std::make_shared<const Recipe>(recipe.primitive(), operands)});
  }

  std::unordered_map<const Recipe*, size_t> positions_;  // On the tape.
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
    if (!is_float(xs[i].dtype())) {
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

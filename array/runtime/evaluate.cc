#include "weft/array/runtime/evaluate.h"

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <vector>

#include "weft/array/base/error.h"
#include "weft/array/ir/agenda.h"
#include "weft/array/ir/trace.h"
#include "weft/array/runtime/pending_graph.h"
#include "weft/array/runtime/pending_work.h"
#include "weft/array/schedule/backend.h"

namespace weft::detail {
namespace {

// A result goes on the agenda if one of its inputs is this many times as large.
constexpr int64_t kShrinkage = 2;

// Nodes that were taken from the agenda. They must outlive `graph_mutex`.
class AgendaNodes {
 public:
  bool empty() const { return nodes_.empty(); }
  Operands nodes() const { return nodes_; }

  void take(Node& node) {
    if (NodeRef held = Agenda::lock(node)) {
      nodes_.push_back(&node);
      held_.push_back(std::move(held));
    }
    Agenda::remove(node);
  }

 private:
  SmallVector<Node*, 4> nodes_;
  SmallVector<NodeRef, 4> held_;
};

// A copy, since taking a node changes the list.
SmallVector<Node*, Agenda::kCapacity> agenda_of(const Backend& backend) {
  SmallVector<Node*, Agenda::kCapacity> nodes;
  for (Node* node : Agenda::nodes()) {
    if (&node->backend == &backend) nodes.push_back(node);
  }
  return nodes;
}

bool shrinks(const Node& node) {
  const Backlog& backlog = node.recipe->deferral.backlog;
  return backlog.has_reduction && !backlog.is_urgent &&
         node.bytes() <= backlog.largest_input / kShrinkage;
}

// Whether that is the only reason for the node to be on the agenda.
bool is_update(const Node& node) { return node.recipe->deferral.is_update && !shrinks(node); }

// Whether it is a small result, and no part of larger work that is still pending.
bool is_waiting(const Node& node) { return !is_update(node) && !node.is_consumed(); }

// Whether anything behind `node` is in `graph`, or reads a large array that something there reads.
bool shares_work(Node* node, const PendingGraph& graph, bool inputs_count) {
  const auto is_shared = [&](const Node* operand) {
    if (!operand->computed()) return graph.contains(operand);
    const auto reads_it = [&](const Node* member) {
      return std::ranges::count(member->recipe->operands(), operand) > 0;
    };
    return inputs_count && operand->size > operand->backend.traits().eager_limit &&
           std::ranges::any_of(graph, reads_it);
  };
  return std::ranges::any_of(PendingGraph({&node, 1}), [&](const Node* member) {
    return std::ranges::any_of(member->recipe->operands(), is_shared);
  });
}

// Sorts the agenda's nodes into those to compute with `root`, and those to compute before it.
void consult_agenda(const Node& root, const PendingGraph& graph, AgendaNodes& along,
                    AgendaNodes& before) {
  for (Node* node : agenda_of(root.backend)) {
    if (graph.contains(node)) continue;
    const bool has_same_threads = node->recipe->threads() == root.recipe->threads();
    if (is_update(*node)) {
      if (has_same_threads && node->size == root.size && shares_work(node, graph, false)) {
        along.take(*node);
      }
    } else if (is_waiting(*node)) {
      (has_same_threads && shares_work(node, graph, true) ? along : before).take(*node);
    }
  }
}

void compute(Operands roots) {
  std::optional<PendingWork> work;
  {
    const std::lock_guard lock(graph_mutex());
    work.emplace(PendingGraph(roots), roots);
  }
  work->run();
}

// Whether an abstract node needs no placeholder: it is work that a branch has kept for itself.
bool can_be_computed(const Node& root) {
  const std::lock_guard lock(graph_mutex());
  std::unordered_set<const Node*> seen;
  for (std::vector<const Node*> open = {&root}; !open.empty();) {
    const Node* node = open.back();
    open.pop_back();
    if (!node->abstract || node->computed() || !seen.insert(node).second) continue;
    if (!node->recipe || is_black_box(node->recipe->primitive()) ||
        is<CustomRule, Call>(node->recipe->primitive())) {
      return false;
    }
    for (const Node* operand : node->recipe->operands()) open.push_back(operand);
  }
  return true;
}

void check_has_value(const Node& node) {
  if (!node.abstract) return;
  check_not_escaped(node);
  if (can_be_computed(node)) return;
  throw TraceError(
      "an array has no value inside jit or vmap, or in a loop or a branch, so it cannot be read, "
      "printed or decide a shape; use where or cond in place of `if` and masks, or return it and "
      "read it outside");
}

// When the list is full, the results that are waiting are computed, and it starts afresh.
void add_to_agenda(Node& node) {
  AgendaNodes overdue;
  {
    const std::lock_guard lock(graph_mutex());
    if (Agenda::full()) {
      SmallVector<Node*, Agenda::kCapacity> all;
      all.append(Agenda::nodes());
      for (Node* old : all) is_waiting(*old) ? overdue.take(*old) : Agenda::remove(*old);
    }
    Agenda::add(node);
  }
  if (!overdue.empty()) compute(overdue.nodes());
}

}  // namespace

void evaluate(Operands nodes) {
  if (std::ranges::all_of(nodes, &Node::computed)) return;
  for (const Node* node : nodes) check_has_value(*node);
  if (Agenda::empty()) return compute(nodes);

  AgendaNodes along;
  AgendaNodes before;
  {
    const std::lock_guard lock(graph_mutex());
    const PendingGraph graph(nodes);
    if (graph.size() > 0) consult_agenda(graph[graph.size() - 1], graph, along, before);
  }
  if (!before.empty()) compute(before.nodes());
  SmallVector<Node*, 8> roots;
  roots.append(nodes);
  roots.append(along.nodes());
  compute(roots);
}

void note_deferral(Node& node) {
  if (!shrinks(node)) return;
  // A view costs all that it is a view of.
  if (!is<View>(node.recipe->primitive()) || Agenda::has(*node.recipe->operands()[0]))
    add_to_agenda(node);
}

void note_update(const Node& old, Node& node) {
  if (node.computed() || node.abstract || old.size != node.size) return;
  const std::lock_guard lock(graph_mutex());
  if (node.computed() || is<View>(node.recipe->primitive())) return;
  Deferral& deferral = node.recipe->deferral;
  deferral.is_temporary = false;
  // A result that is much larger than its inputs may be meant never to be stored.
  if (deferral.backlog.is_urgent || node.bytes() / 2 > deferral.backlog.largest_input) return;
  deferral.is_update = true;
  if (!Agenda::full()) Agenda::add(node);
}

void note_temporary(Node& node) {
  // Until it is unique, another thread may compute it.
  if (!node.is_unique() || node.computed() || node.abstract) return;
  node.recipe->deferral.is_temporary = true;
}

void make_room(const Backend& backend) {
  if (Agenda::empty()) return;
  AgendaNodes waiting;
  {
    const std::lock_guard lock(graph_mutex());
    for (Node* node : agenda_of(backend)) {
      if (is_waiting(*node)) waiting.take(*node);
    }
  }
  if (!waiting.empty()) compute(waiting.nodes());
}

}  // namespace weft::detail

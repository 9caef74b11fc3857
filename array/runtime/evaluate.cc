#include "weft/array/runtime/evaluate.h"

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <vector>

#include "weft/array/base/error.h"
#include "weft/array/ir/agenda.h"
#include "weft/array/ir/trace.h"
#include "weft/array/runtime/donation.h"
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
bool is_waiting(const Node& node) { return !is_update(node) && node.consumers() == 0; }

// Whether anything behind `node` is in `graph`, or reads a large array that something there reads.
bool shares_work(Node* node, const PendingGraph& graph, bool inputs_count) {
  AddressMap<bool> inputs;
  for (int position = 0; inputs_count && position < graph.size(); ++position) {
    for (const Node* operand : graph[position].recipe->operands()) {
      const bool is_large = operand->size > operand->backend.traits().eager_limit;
      if (is_large && inputs.find(operand) == nullptr) inputs.insert(operand, true);
    }
  }
  const auto is_shared = [&](const Node* operand) {
    return operand->computed() ? inputs.find(operand) != nullptr : graph.contains(operand);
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
  while (!work) {
    std::unique_lock lock(graph_mutex());
    if (const PendingGraph graph(roots); !Donation::affects(graph)) {
      work.emplace(graph, roots);
    } else {
      lock.unlock();
      Donation::wait();
    }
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

// When the list is full, it keeps only the results that are waiting. If those are many, they are
// computed.
void add_to_agenda(Node& node) {
  AgendaNodes overdue;
  {
    const std::lock_guard lock(graph_mutex());
    if (Agenda::full()) {
      SmallVector<Node*, Agenda::kCapacity> all;
      all.append(Agenda::nodes());
      const auto waits = [](const Node* old) { return is_waiting(*old); };
      const bool are_many = std::ranges::count_if(all, waits) > Agenda::kCapacity / 2;
      for (Node* old : all) {
        if (!waits(old)) {
          Agenda::remove(*old);
        } else if (are_many) {
          overdue.take(*old);
        }
      }
    }
    Agenda::add(node);
  }
  if (!overdue.empty()) compute(overdue.nodes());
}

// The pending node that holds just the elements of `node`, if there is one: itself, or what it is a
// view of, as is the alias that a derivative follows.
Node* pending_storage(Node& node) {
  Node* viewed = &node;
  for (; !viewed->computed() && !viewed->abstract; viewed = viewed->recipe->operands()[0]) {
    if (!is<View>(viewed->recipe->primitive())) return viewed->size == node.size ? viewed : nullptr;
  }
  return nullptr;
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

void note_update(Node& old, Node& value) {
  if (value.computed() || value.abstract || old.size != value.size) return;
  const std::lock_guard lock(graph_mutex());
  if (Node* previous = pending_storage(old)) {
    if (is_update(*previous)) Agenda::remove(*previous);
    previous->recipe->deferral.is_update = false;
  }
  Node* const stored = pending_storage(value);
  if (stored == nullptr) return;
  Node& node = *stored;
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

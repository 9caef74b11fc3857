#include "weft/array/runtime/donation.h"

#include <algorithm>
#include <vector>

#include "weft/array/ir/agenda.h"

namespace weft::detail {
namespace {

// One donation is made at a time, and a thread that finds it taken allocates instead.
constinit ForkSafeMutex turn;
constinit const Donation* current = nullptr;  // Guarded by `graph_mutex`.

// Counts references that cannot be followed once the work has run.
class EndingReferences {
 public:
  void add(const Node* node) {
    if (places_.find(node) == nullptr) {
      places_.insert(node, counts_.size());
      counts_.push_back(0);
    }
    ++counts_[*places_.find(node)];
  }

  int64_t to(const Node* node) const {
    const int* place = places_.find(node);
    return place != nullptr ? counts_[*place] : 0;
  }

 private:
  AddressMap<int> places_;
  SmallVector<int64_t, 32> counts_;
};

}  // namespace

Donation::Donation(std::span<const NodeRef> inputs, Operands results, Operands held)
    : turn_(turn, std::try_to_lock), results_(results) {
  if (!turn_) return;
  std::unique_lock lock(graph_mutex());
  const PendingGraph graph(results);
  EndingReferences ending;
  for (const Node* node : held) ending.add(node);
  std::vector<bool> is_result(graph.size());
  for (const Node* node : results) {
    if (graph.contains(node)) is_result[graph.position(node)] = true;
  }
  // Consumers come first, so all references to a node are known when its turn comes.
  for (int position = graph.size() - 1; position >= 0; --position) {
    Node& node = graph[position];
    // A tape may share the recipe.
    if (node.recipe.use_count() > 1 || node.descends_from_variable()) continue;
    if (!is_result[position] && node.references() > ending.to(&node)) continue;
    Agenda::remove(node);
    for (const Node* operand : node.recipe->operands()) ending.add(operand);
  }
  for (const NodeRef& input : inputs) {
    donated_.push_back(can_donate(*input, 1 + ending.to(input.get())));
  }
  if (current == nullptr && donated_.contains(true)) {
    current = this;
    return;
  }
  donated_.clear();
  lock.unlock();
  turn_.unlock();
}

Donation::~Donation() {
  if (!turn_) return;
  const std::lock_guard lock(graph_mutex());
  current = nullptr;
}

bool Donation::affects(const PendingGraph& graph) {
  const auto is_in_graph = [&](const Node* node) { return graph.contains(node); };
  return current != nullptr && std::ranges::any_of(current->results_, is_in_graph);
}

void Donation::wait() { const std::lock_guard wait(turn); }

}  // namespace weft::detail

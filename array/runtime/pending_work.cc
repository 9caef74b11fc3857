#include "weft/array/runtime/pending_work.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "weft/array/base/settings.h"
#include "weft/array/ir/agenda.h"
#include "weft/array/runtime/donation.h"
#include "weft/array/runtime/plan_cache.h"

namespace weft::detail {
namespace {

// Sets the calling thread's choice of threads while it lives.
class ThreadChoice {
 public:
  explicit ThreadChoice(int threads) {
    Settings changes;
    changes.threads = threads;
    previous_ = change_thread_settings(changes);
  }
  ThreadChoice(const ThreadChoice&) = delete;
  ~ThreadChoice() { restore_thread_settings(previous_); }

 private:
  Settings previous_;
};

// Zero stands for no choice.
int fewer_threads(int a, int b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

struct Facts {
  int64_t references = 0;     // From the recipes of other nodes of the graph.
  bool is_reachable = false;  // It can be asked for again after this work has run.
  bool is_held = false;       // That is so whatever the work stores.
  bool is_required = false;
  Function::ValueId value = 0;
};
using AllFacts = SmallVector<Facts, 32>;

AllFacts find_outputs(const PendingGraph& graph, Operands roots) {
  AllFacts all(graph.size(), Facts());
  for (const Node* root : roots) {
    if (graph.contains(root)) all[graph.position(root)].is_required = true;
  }
  // Consumers come first, so all references to a node are known when its turn comes.
  for (int position = graph.size() - 1; position >= 0; --position) {
    const Node& node = graph[position];
    const Primitive& primitive = node.recipe->primitive();
    const Deferral& deferral = node.recipe->deferral;
    Facts& facts = all[position];
    const bool is_held = node.references() > facts.references + (deferral.is_temporary ? 1 : 0);
    const auto is_as_large = [&](const Node* root) { return root->size == node.size; };
    facts.is_held |= is_held;
    facts.is_reachable |= is_held;
    facts.is_required |=
        facts.is_reachable && (deferral.was_fused || is<Reduce, Matmul>(primitive));
    facts.is_required |= deferral.is_update && is_held && std::ranges::any_of(roots, is_as_large);

    // A tape may share the recipe.
    const bool recipe_stays = node.recipe.use_count() > 1 || node.descends_from_variable();
    for (const Node* operand : node.recipe->operands()) {
      const int found = graph.position(operand);
      if (found == PendingGraph::kAbsent) continue;
      ++all[found].references;
      all[found].is_reachable |= facts.is_reachable && (!facts.is_required || recipe_stays);
      all[found].is_held |= facts.is_reachable && recipe_stays;
      all[found].is_required |= facts.is_required && is<View>(primitive);
    }
  }
  return all;
}

// The recipe is returned, so that it can outlive the lock.
[[nodiscard]] std::shared_ptr<Recipe> publish(Node& node, const BufferRef& buffer) {
  // Two threads may compute one node at the same time. They get the same bits, and the first wins.
  if (node.computed()) return nullptr;
  Agenda::remove(node);
  node.publish(buffer);
  return node.descends_from_variable() ? nullptr : std::move(node.recipe);
}

}  // namespace

PendingWork::PendingWork(const PendingGraph& graph, Operands roots) {
  AllFacts all = find_outputs(graph, roots);
  SmallVector<Node*, 8> optional;
  for (int position = 0; position < graph.size(); ++position) {
    Node* const node = &graph[position];
    Recipe& recipe = *node->recipe;
    Facts& facts = all[position];
    Function::ValueIds operands;
    for (Node* operand : recipe.operands()) {
      const int found = graph.position(operand);
      operands.push_back(found == PendingGraph::kAbsent ? input_for(operand) : all[found].value);
    }
    facts.value = function_.add_equation(recipe.primitive(), std::move(operands), recipe.origin(),
                                         {&node, 1});
    recipe.deferral.is_temporary = false;
    if (facts.is_held && !facts.is_required) function_.held.push_back(facts.value);
    if (is<View>(recipe.primitive())) {
      views_.push_back(NodeRef::share(node));
      continue;
    }
    threads_ = fewer_threads(threads_, recipe.threads());
    if (facts.is_required) {
      function_.outputs.push_back(facts.value);
      outputs_.push_back(NodeRef::share(node));
    } else if (facts.is_reachable) {
      function_.optional_outputs.push_back(facts.value);
      optional.push_back(node);
    }
  }
  for (Node* node : optional) outputs_.push_back(NodeRef::share(node));
}

// Two slices that are written alike are one input, so that they are loaded once.
Function::ValueId PendingWork::input_for(Node* node) {
  const uint32_t hash = Hasher().add_address(node->buffer().get()).add(node->layout.offset).value();
  const int known = input_index_.find(hash, [&](int i) {
    const Node& other = *inputs_[i];
    return other.buffer() == node->buffer() && other.dtype == node->dtype &&
           other.layout == node->layout;
  });
  if (known != HashIndex::kAbsent) return function_.inputs[known];
  input_index_.insert(hash, inputs_.size());
  inputs_.push_back(NodeRef::share(node));
  return function_.add_input(*node);
}

void PendingWork::run() {
  std::shared_ptr<const CompiledPlan> compiled;
  CompiledPlan::Buffers buffers;
  SmallVector<Node*, 8> results;
  std::optional<Donation> donation;
  if (!function_.outputs.empty()) {
    compiled = cached_plan(function_);
    Bindings inputs;
    for (const NodeRef& input : inputs_) inputs.push_back(binding_of(*input));
    const ThreadChoice choice(threads_);
    if (compiled->plan().reuses.empty()) {
      buffers = compiled->run(inputs);
    } else {
      SmallVector<Node*, 8> held;
      for (const NodeRef& view : views_) held.push_back(view.get());
      for (int i = 0; i < outputs_.size(); ++i) {
        (compiled->plan().outputs[i] ? results : held).push_back(outputs_[i].get());
      }
      buffers = compiled->run(inputs, donation.emplace(inputs_, results, held).inputs());
    }
  }

  SmallVector<std::shared_ptr<Recipe>, 8> spent;
  const std::lock_guard lock(graph_mutex());
  for (int i = 0; compiled && i < outputs_.size(); ++i) {
    const std::optional<Plan::Output>& output = compiled->plan().outputs[i];
    Node& node = *outputs_[i];
    if (output) spent.push_back(publish(node, buffers[output->buffer]));
    if (!node.computed()) node.recipe->deferral.was_fused = true;
  }
  for (const NodeRef& view : views_) {
    if (view->computed()) continue;
    const Node& viewed = *view->recipe->operands()[0];
    if (viewed.computed()) spent.push_back(publish(*view, viewed.buffer()));
  }
}

}  // namespace weft::detail

#include "weft/array/core/planner.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "weft/array/core/backlog.h"
#include "weft/array/core/pending_graph.h"

namespace weft::detail {
namespace {

// The place in a kernel at which a value is wanted.
struct Site {
  int owner;  // The position of the stored node that the kernel computes.
  int pass;
  const Fused* through;

  friend bool operator==(const Site& a, const Site& b) = default;
};

// What the planner learns about one pending node.
struct Facts {
  // Every input behind the node is a scalar, or contiguous and not broadcast. Any reshape of the
  // node is then a reshape of its inputs.
  bool flat = true;
  int64_t references = 0;  // From the recipes of other pending nodes.
  bool reachable = false;  // It can be asked for again after this plan has run.
  bool stored = false;
  std::optional<Site> site;  // Where its consumers want it.
  Fused fused = {};
  int fused_into_it = 0;
};

bool is_reshape(const Primitive& primitive) {
  const View* view = std::get_if<View>(&primitive);
  return view != nullptr && std::holds_alternative<Reshape>(view->kind);
}

// A plan can write a small update in place only if the write does not read the base, as it would
// with `x(i - 1) + 1` fused in.
bool is_small_update(const Node& node, size_t operand) {
  return std::holds_alternative<UpdateSlice>(node.recipe->primitive()) && operand == 1 &&
         node.recipe->operands()[1]->size < node.size / 2;
}

// Zero stands for no choice.
int fewer_threads(int a, int b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

class Planner {
 public:
  explicit Planner(Operands roots) : graph_(roots), facts_(graph_.size(), Facts()) {
    for (const Node* root : roots) {
      if (Facts* facts = facts_of(*root)) facts->stored = true;
    }
    for (int position = 0; position < graph_.size(); ++position) survey(position);
    for (int position = graph_.size() - 1; position >= 0; --position) decide(position);
  }

  std::vector<Job> jobs() {
    const auto members = fused_by_kernel();
    std::vector<Job> jobs;
    jobs.reserve(graph_.size() - members.size());
    const Facts* const* member = members.begin();
    for (int position = 0; position < graph_.size(); ++position) {
      if (!facts_[position].stored) continue;
      SmallVector<const Fused*, 32> fused;
      Node& node = graph_[position];
      const Recipe& recipe = *node.recipe;
      int threads = recipe.threads();
      for (; member != members.end() && (*member)->site->owner == position; ++member) {
        fused.push_back(&(*member)->fused);
        threads = fewer_threads(threads, fused.back()->node->recipe->threads());
      }
      const bool is_view = std::holds_alternative<View>(recipe.primitive());
      jobs.push_back({NodeRef::share(&node),
                      NodeRef::share(is_view ? recipe.operands()[0] : nullptr),
                      lower(node, recipe.primitive(), recipe.operands(), fused), threads});
    }
    return jobs;
  }

 private:
  Facts* facts_of(const Node& node) {
    const int position = PendingGraph::position(node);
    return position < 0 ? nullptr : &facts_[position];
  }

  // Runs on operands before their consumers.
  void survey(int position) {
    const Node& node = graph_[position];
    const Primitive& primitive = node.recipe->primitive();
    bool flat = !std::holds_alternative<View>(primitive) || is_reshape(primitive);
    for (const Node* operand : node.recipe->operands()) {
      Facts* facts = facts_of(*operand);
      if (facts != nullptr) ++facts->references;
      const bool contiguous = facts != nullptr ? facts->flat : operand->layout.contiguous();
      flat = flat && (operand->size == 1 || (operand->size == node.size && contiguous));
    }
    facts_[position].flat = flat || !is_fusible(primitive);
  }

  // Runs on consumers before their operands, so that all demands on the node are known.
  void decide(int position) {
    Node& node = graph_[position];
    Facts& facts = facts_[position];
    const Primitive& primitive = node.recipe->primitive();
    const bool is_view = std::holds_alternative<View>(primitive);

    facts.reachable |= node.references() > facts.references;
    facts.stored |= !is_fusible(primitive) || (node.was_fused && facts.reachable);
    if (!facts.stored) facts.stored = ++facts_[facts.site->owner].fused_into_it > kMaxOperations;
    if (!facts.stored) {
      facts.fused = {&node, facts.site->pass, facts.site->through};
      node.was_fused = !is_view;
    }

    const Operands operands = node.recipe->operands();
    for (size_t i = 0; i < operands.size(); ++i) {
      Facts* operand = facts_of(*operands[i]);
      if (operand == nullptr) continue;
      operand->reachable |= facts.reachable && (!facts.stored || node.tracked());

      Site site = facts.stored
                      ? Site{position, pass_that_streams(primitive, static_cast<int>(i)), nullptr}
                      : *facts.site;
      if (is_view && !facts.stored) site.through = &facts.fused;
      const bool repeats = is_fusible(primitive) && node.size > operands[i]->size;
      const bool inexpressible = is_reshape(primitive) && !operand->flat &&
                                 !only_splits_axes(operands[i]->shape(), node.shape());
      operand->stored |= site.pass == kReadWhole || repeats || inexpressible ||
                         is_small_update(node, i) || operand->site.value_or(site) != site;
      operand->site = site;
    }
  }

  SmallVector<const Facts*, 32> fused_by_kernel() const {
    SmallVector<const Facts*, 32> members;
    for (const Facts& facts : facts_) {
      if (!facts.stored) members.push_back(&facts);
    }
    std::ranges::sort(members, {}, [](const Facts* facts) {
      return std::tuple(facts->site->owner, facts->site->pass, facts);
    });
    return members;
  }

  PendingGraph graph_;
  SmallVector<Facts, 16> facts_;
};

}  // namespace

std::vector<Job> plan(Operands roots) { return Planner(roots).jobs(); }

}  // namespace weft::detail

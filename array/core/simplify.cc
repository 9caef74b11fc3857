#include "weft/array/core/simplify.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "weft/array/core/evaluate.h"

namespace weft::detail {
namespace {

// Two nodes with equal recipes, dtypes and shapes have equal values.
struct SameValue {
  size_t operator()(const NodeRef& node) const {
    const Primitive& primitive = node->recipe->primitive();
    size_t hash = primitive.index();
    const auto mix = [&](size_t part) { hash = (hash ^ part) * 0x9e3779b1 + (hash >> 15); };
    if (const Map* map = std::get_if<Map>(&primitive)) mix(static_cast<size_t>(map->op));
    for (const Node* operand : node->recipe->operands()) mix(reinterpret_cast<size_t>(operand));
    mix(node->layout.offset);
    mix(node->size);
    return hash;
  }

  bool operator()(const NodeRef& a, const NodeRef& b) const {
    return &a->backend == &b->backend && a->dtype == b->dtype && a->shape() == b->shape() &&
           a->recipe->primitive() == b->recipe->primitive() &&
           std::ranges::equal(a->recipe->operands(), b->recipe->operands());
  }
};

// Such casts are not merged. One that two kernels shared would be stored, at twice the size of its
// operand, which costs more than repeating it.
bool widens_to_float64(const Node& node) {
  const Map* map = std::get_if<Map>(&node.recipe->primitive());
  return map != nullptr && map->op == ScalarOp::kCast && node.dtype == float64 && node.size > 1;
}

class Simplifier {
 public:
  NodeRef add_input(const Node& placeholder) {
    return images_[&placeholder] = make_constant(placeholder.dtype, placeholder.layout, BufferRef(),
                                                 placeholder.backend);
  }

  void add(const Node& node, const Recipe& recipe) {
    const View* view = std::get_if<View>(&recipe.primitive());
    Node* first = image_of(recipe.operands()[0]);
    const bool is_identity = std::holds_alternative<CustomRule>(recipe.primitive()) ||
                             (view != nullptr && std::holds_alternative<Broadcast>(view->kind) &&
                              first->shape() == node.shape());
    if (is_identity) {
      images_[&node] = NodeRef::share(first);
      return;
    }
    SmallVector<Node*, kMaxArity> operands;
    for (Node* operand : recipe.operands()) operands.push_back(image_of(operand));
    NodeRef image = NodeRef::adopt(
        new Node(node.dtype,
                 view != nullptr ? view->apply(first->layout, node.shape()) : Layout(node.shape()),
                 node.backend));
    image->recipe = std::make_shared<Recipe>(recipe.primitive(), operands);
    images_[&node] = widens_to_float64(*image) ? image : *distinct_.insert(image).first;
  }

  // Every `x + 1` makes its own 1, so scalars are told apart by value.
  Node* image_of(Node* node) {
    if (const auto known = images_.find(node); known != images_.end()) return known->second.get();
    evaluate(node);
    uint64_t bits = 0;
    const bool is_number = node->shape().empty() && node->bytes() <= int64_t{sizeof bits};
    if (!is_number || node->buffer()->data() == nullptr) return node;
    std::memcpy(&bits, node->data(), node->bytes());
    return scalars_.try_emplace({&node->backend, node->dtype.name(), bits}, node).first->second;
  }

 private:
  std::unordered_map<const Node*, NodeRef> images_;
  std::unordered_set<NodeRef, SameValue, SameValue> distinct_;
  std::map<std::tuple<const Backend*, std::string_view, uint64_t>, Node*> scalars_;
};

}  // namespace

StandInGraph simplify(const Tape& tape, Operands inputs, Operands outputs) {
  Simplifier simplifier;
  StandInGraph graph;
  for (const Node* input : inputs) graph.inputs.push_back(simplifier.add_input(*input));
  for (const auto& [node, recipe] : needed_for(tape, outputs)) simplifier.add(*node, *recipe);
  for (Node* output : outputs) graph.outputs.push_back(NodeRef::share(simplifier.image_of(output)));
  return graph;
}

}  // namespace weft::detail

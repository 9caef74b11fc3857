// Computation graphs.

#include "weft/graph/draw.h"
#include "weft/graph/inspect.h"
#include "weft/ops/registry/row.h"
#include "weft/wasm/bridge/handle.h"

namespace weft::detail::registry {
namespace {

using Operand = const ArrayLike&;

OneOf<kIntegers> handles_of(const std::vector<GraphNode>& nodes) {
  std::vector<Value> handles;
  handles.reserve(nodes.size());
  for (const GraphNode& node : nodes) handles.emplace_back(hand_over(node));
  return {Value::list(std::move(handles))};
}

constexpr auto kFacts = [](Handle<GraphNode> handle) -> OneOf<kList> {
  const GraphNode& node = handle->value;
  std::vector<Value> attributes;
  for (const auto& [name, text] : node.attributes())
    attributes.push_back(Value::list({name, text}));
  return {Value::list({static_cast<int>(node.kind()), node.op(), node.name(), node.order(),
                       Value::list(std::move(attributes))})};
};

const Rows kRows = {
    WEFT_ROW(variable, "a, name=''", ArrayLike, std::string_view),
    WEFT_ROW(constant, "a, name=''", ArrayLike, std::string_view),
    row<"a, name", ArrayLike, std::string_view>(
        "named", [](Operand a, std::string_view name) { return named(a.array(), name); }),
    row<"y, xs", ArrayLike, Arrays>(
        "gradients", [](Operand y, const Arrays& xs) { return gradients(y.array(), xs.arrays()); }),
    row<"a", ArrayLike>("to_dot", [](Operand a) { return to_dot(a.array()); }),
    row<"a", ArrayLike>("js.node", [](Operand a) { return hand_over(node(a.array())); }),
    row<"a", ArrayLike>("js.nodes", [](Operand a) { return handles_of(nodes(a.array())); }),
    row<"node", Handle<GraphNode>>("js.node.facts", kFacts),
    row<"node", Handle<GraphNode>>(
        "js.node.operands",
        [](Handle<GraphNode> node) { return handles_of(node->value.operands()); }),
    row<"node", Handle<GraphNode>>("js.node.value",
                                   [](Handle<GraphNode> node) { return node->value.value(); }),
    row<"a, b", Handle<GraphNode>, Handle<GraphNode>>(
        "js.node.equals",
        [](Handle<GraphNode> a, Handle<GraphNode> b) { return a->value == b->value; }),
};

}  // namespace
}  // namespace weft::detail::registry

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

const Rows kRows([] {
  add_row("variable", variable, {"a", {"name", ""}});
  add_row("constant", constant, {"a", {"name", ""}});
  add_row("named", [](Operand a, std::string_view name) { return named(a.array(), name); },
          {"a", "name"});
  add_row("gradients",
          [](Operand y, const Arrays& xs) { return gradients(y.array(), xs.arrays()); },
          {"y", "xs"});
  add_row("to_dot", [](Operand a) { return to_dot(a.array()); }, {"a"});
  add_row("js.node", [](Operand a) { return hand_over(node(a.array())); }, {"a"});
  add_row("js.nodes", [](Operand a) { return handles_of(nodes(a.array())); }, {"a"});
  add_row("js.node.facts", kFacts, {"node"});
  add_row("js.node.operands",
          [](Handle<GraphNode> node) { return handles_of(node->value.operands()); }, {"node"});
  add_row("js.node.value", [](Handle<GraphNode> node) { return node->value.value(); }, {"node"});
  add_row("js.node.equals",
          [](Handle<GraphNode> a, Handle<GraphNode> b) { return a->value == b->value; },
          {"a", "b"});
});

}  // namespace
}  // namespace weft::detail::registry

#include "weft/graph/draw.h"

#include <unordered_map>
#include <vector>

#include "weft/array/prim.h"
#include "weft/graph/graphviz.h"
#include "weft/graph/inspect.h"

namespace weft {
namespace {

using detail::message;
using detail::OpScope;

// Laying out more takes Graphviz very long, and nobody could read the result.
constexpr size_t kMostNodesDrawn = 10'000;

const char* color_of(GraphNode::Kind kind) {
  if (kind == GraphNode::Kind::variable) return "lightblue";
  return kind == GraphNode::Kind::constant ? "orange" : "#d5a6f9";
}

std::string label_of(const GraphNode& node) {
  const std::string name = node.name();
  const bool hides_op = node.kind() == GraphNode::Kind::operation && !name.starts_with(node.op());
  return message("{}{}\\n{} {}", detail::escape_for_dot(name), hides_op ? "\\n" + node.op() : "",
                 node.value().shape(), detail::escape_for_dot(node.value().dtype().name()));
}

// Ids count from the oldest node, so a name appears only in a label.
std::string dot_of(const std::vector<GraphNode>& newest_first) {
  std::string dot =
      "digraph weft {\n"
      "  rankdir=LR;\n"
      "  node [shape=box, style=\"rounded,filled\", fontname=\"Helvetica\", fontsize=11];\n";
  std::unordered_map<const detail::Node*, size_t> ids;
  for (size_t id = 0; id < newest_first.size(); ++id) {
    const GraphNode& node = newest_first.rbegin()[static_cast<ptrdiff_t>(id)];
    ids.emplace(detail::node_of(node.value()), id);
    dot += message("  n{} [label=\"{}\", fillcolor=\"{}\"];\n", id, label_of(node),
                   color_of(node.kind()));
    for (const GraphNode& operand : node.operands()) {
      dot += message("  n{} -> n{};\n", ids.at(detail::node_of(operand.value())), id);
    }
  }
  return dot + "}\n";
}

}  // namespace

std::string to_dot(const Array& a) {
  const OpScope scope("to_dot");
  return dot_of(nodes(a));
}

void draw_graph(const Array& a, const std::string& path) {
  const OpScope scope("draw_graph");
  if (!path.ends_with(".svg") && !path.ends_with(".png")) {
    throw ValueError(message("the path must end in .svg or .png, got {:?}", path));
  }
  const std::vector<GraphNode> graph = nodes(a);
  if (graph.size() > kMostNodesDrawn) {
    throw ValueError(message("draws at most {} nodes, and this graph has {}; to_dot has no limit",
                             kMostNodesDrawn, graph.size()));
  }
  detail::run_graphviz(dot_of(graph), path.substr(path.size() - 3), path);
}

}  // namespace weft

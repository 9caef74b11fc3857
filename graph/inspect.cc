#include "weft/graph/inspect.h"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "weft/array/prim.h"

namespace weft {

using detail::call_of;
using detail::OpScope;
namespace prim = detail::prim;

Array variable(const ArrayLike& a, std::string_view name) {
  const OpScope scope("variable");
  const Array value = prim::stop_gradient(a.array());
  return detail::make_variable(prim::cast(value, prim::float_for(value)), name);
}

Array constant(const ArrayLike& a, std::string_view name) {
  const OpScope scope("constant");
  return detail::make_graph_constant(prim::detach(prim::stop_gradient(a.array())), name);
}

Array named(const Array& a, std::string_view name) {
  const OpScope scope("named");
  Array result = detail::in_graph(a);
  detail::rename(result, name);
  return result;
}

GraphNode::Kind GraphNode::kind() const {
  if (!call_of(value_).operands.empty()) return Kind::operation;
  return detail::involves_variable(value_) ? Kind::variable : Kind::constant;
}

std::string GraphNode::op() const { return call_of(value_).function; }

std::string GraphNode::name() const { return detail::name_of(value_); }

int64_t GraphNode::order() const { return call_of(value_).order; }

std::vector<GraphNode> GraphNode::operands() const {
  std::vector<GraphNode> operands;
  for (const Array& operand : call_of(value_).operands) operands.push_back(GraphNode(operand));
  return operands;
}

std::map<std::string, std::string> GraphNode::attributes() const {
  return call_of(value_).attributes;
}

GraphNode node(const Array& a) {
  const OpScope scope("node");
  return GraphNode(detail::in_graph(a));
}

std::vector<GraphNode> nodes(const Array& a) {
  std::vector<GraphNode> found = {node(a)};
  std::unordered_set<const detail::Node*> seen;
  for (size_t i = 0; i < found.size(); ++i) {
    for (const Array& operand : call_of(found[i].value_).operands) {
      if (seen.insert(detail::node_of(operand)).second) found.push_back(GraphNode(operand));
    }
  }
  std::ranges::stable_sort(found, std::greater(), &GraphNode::order);
  return found;
}

}  // namespace weft

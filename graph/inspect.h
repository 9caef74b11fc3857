#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/array.h"

// Computation graphs. Whatever is computed from a variable remembers how, for as long as it lives.
namespace weft {

// The start of a graph: the value of `a`, without any history. Integers and bools become floats.
// Variables without a name are `_0`, `_1`, ...
Array variable(const ArrayLike& a, std::string_view name = "");

// The value of `a` as one node that no gradient reaches, however often it is used. A plain array or
// a number becomes a new constant at each use. Constants without a name are `const_0`, ...
Array constant(const ArrayLike& a, std::string_view name = "");

// Names the node of `a`, wherever it is used, and returns it. Names need not be unique.
Array named(const Array& a, std::string_view name);

// A variable, a constant, or one result of a function that was called on a variable or on what
// descends from one. It keeps its ancestors alive.
class GraphNode {
 public:
  enum class Kind : uint8_t { variable, constant, operation };

  Kind kind() const;
  // The function that was called, such as "mean", "add" for `+`, or "variable".
  std::string op() const;
  // Unless one was given, the op and a counter: `add_0`, `add_1`, `sum_0`.
  std::string name() const;
  // Grows with creation. The results of one call share it, as they do their generated name.
  int64_t order() const;
  // The array arguments, in order.
  std::vector<GraphNode> operands() const;
  // The other arguments by name, as text: "axis" is "1", "(0, 2)" or "none".
  std::map<std::string, std::string> attributes() const;
  Array value() const { return value_; }

  // Whether the two are one node.
  friend bool operator==(const GraphNode& a, const GraphNode& b) {
    return detail::node_of(a.value_) == detail::node_of(b.value_);
  }

 private:
  friend GraphNode node(const Array& a);
  friend std::vector<GraphNode> nodes(const Array& a);
  explicit GraphNode(Array value) : value_(std::move(value)) {}

  Array value_;
};

// The node of `a`. An array that descends from no variable is a new constant.
GraphNode node(const Array& a);

// The node of `a` and each of its ancestors once, newest first.
std::vector<GraphNode> nodes(const Array& a);

// The gradient of the sum of `y` by each of `xs`, which are variables or descend from one. It is
// zero where `y` does not depend on one. The results have no history, and the graph is unchanged.
std::vector<Array> gradients(const Array& y, const std::vector<Array>& xs);

}  // namespace weft

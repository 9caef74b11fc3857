// Every function, called on variables, is one node of the graph.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "weft/graph/inspect.h"
#include "weft/ops/registry/registry.h"
#include "weft/tests/graph/walk/call.h"
#include "weft/tests/graph/walk/samples.h"

namespace weft::testing {
namespace {

// Their results are not arrays, or do not depend on the values of their arguments.
const std::set<std::string> kOutsideTheGraph = {
    "allclose",   "array_equal", "array_equiv",  "array_str",         "diag_indices_from",
    "empty_like", "frombuffer",  "iscomplexobj", "isrealobj",         "isscalar",
    "ones_like",  "result_type", "size",         "tril_indices_from", "triu_indices_from",
    "zeros_like"};

// `leaf`, as something that descends from a variable, whatever its dtype.
Array from_variable(const Array& leaf) { return variable(leaf).astype(leaf.dtype()); }

// With `leaves[varied]` alone in a graph, a result is that array, is independent of it, or is one
// node that has it as an operand. Returns how many are in the graph.
int check_results(const std::string& name, const Call& call, size_t varied) {
  Leaves leaves = call.arrays();
  leaves[varied] = from_variable(leaves[varied]);
  const GraphNode argument = node(leaves[varied]);
  int in_graph = 0;
  for (const Array& result : call.results_for(leaves)) {
    const GraphNode made = node(result);
    if (made.kind() == GraphNode::Kind::constant) continue;
    ++in_graph;
    if (made == argument) continue;
    // A row's name may have a namespace before the function's, and a variant after it.
    EXPECT_THAT("." + name + ".", ::testing::HasSubstr("." + made.op() + "."));
    EXPECT_THAT(made.operands(), ::testing::Contains(argument));
    for (const GraphNode& operand : made.operands()) {
      EXPECT_TRUE(operand == argument || operand.kind() == GraphNode::Kind::constant);
    }
  }
  return in_graph;
}

TEST(CallsTest, EachFunctionMakesOneNodeWithItsOwnName) {
  for (const auto& [name, function] : detail::registry::functions()) {
    // These rows compute one array from another, and so are several calls.
    if (name == "piecewise" || name == "fromfunction" || name == "index.arrays") continue;
    if (name.ends_with(".projectors") || name.ends_with(".terms")) continue;
    int in_graph = 0;
    for (const Sample& sample : samples_of(function)) {
      SCOPED_TRACE(name + "(" + sample.arguments + ")");
      const Call call(function, sample.arguments, 0);
      for (size_t i = 0; i < call.leaves().size(); ++i) in_graph += check_results(name, call, i);
    }
    const bool takes_arrays = std::ranges::any_of(function.parameters, [](const auto& parameter) {
      return (parameter.kinds & (detail::registry::kArray | detail::registry::kArrays)) != 0;
    });
    if (takes_arrays && !kOutsideTheGraph.contains(name)) {
      EXPECT_GT(in_graph, 0) << name << " loses the graph";
    }
  }
}

}  // namespace
}  // namespace weft::testing

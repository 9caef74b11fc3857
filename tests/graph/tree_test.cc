// Structs as trees: the names of their fields, and weft's own results.

#include "weft/graph/tree.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <string>
#include <tuple>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/ops/linalg/decompose.h"
#include "weft/ops/manipulation/unique.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/histogram.h"
#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Pair;
using ::testing::ThrowsMessage;

struct Unnamed {
  Array a, b;
  auto fields() { return std::tie(a, b); }
};

struct Layer {
  Array weight;
  Unnamed pair;
  std::vector<Layer> children;
  auto fields() { return std::tie(weight, pair, children); }
  static constexpr std::array field_names = {"weight", "pair", "children"};
};

Layer leaf(int first) {
  return {np::array(first), {np::array(first + 1), np::array(first + 2)}, {}};
}

TEST(FieldNamesTest, NamedFieldsGiveTheirNamesAndOthersTheirPositions) {
  Layer root = leaf(0);
  root.children.push_back(leaf(3));
  EXPECT_THAT(
      np::flatten_tree(root),
      ElementsAre(Pair("children.0.pair.0", IsArray(4)), Pair("children.0.pair.1", IsArray(5)),
                  Pair("children.0.weight", IsArray(3)), Pair("pair.0", IsArray(1)),
                  Pair("pair.1", IsArray(2)), Pair("weight", IsArray(0))));
}

TEST(FieldNamesTest, UnflattenFindsLeavesByName) {
  const Layer layer = np::unflatten_tree(leaf(0), {{"pair.1", 9}, {"weight", 7}, {"pair.0", 8}});
  EXPECT_THAT(layer.weight, IsArray(7));
  EXPECT_THAT(layer.pair.b, IsArray(9));
  EXPECT_THAT([] { np::unflatten_tree(leaf(0), {{"pair.0", 8}, {"pair.1", 9}}); },
              ThrowsMessage<ValueError>(HasSubstr("no array was given for \"weight\"")));
}

TEST(FieldNamesTest, AStructWithNamesIsPlannedOnce) {
  int traces = 0;
  const auto total = np::jit([&](const Layer& layer) {
    ++traces;
    return layer.weight + layer.pair.b;
  });
  EXPECT_THAT(total(leaf(0)), IsArray(2));
  EXPECT_THAT(total(leaf(3)), IsArray(8));
  EXPECT_EQ(traces, 1);
}

TEST(ResultTest, LeavesHaveTheNamesOfTheMembers) {
  EXPECT_THAT(np::flatten_tree(np::unique_counts({3, 1, 3})),
              ElementsAre(Pair("counts", IsArray(np::array({1, 2}, int64))),
                          Pair("values", IsArray({1, 3}))));
  const Histogramdd made = {.hist = np::array(1), .edges = {np::array(2), np::array(3)}};
  EXPECT_THAT(np::flatten_tree(made), ElementsAre(Key("edges.0"), Key("edges.1"), Key("hist")));
}

TEST(ResultTest, JitAndVmapReturnThem) {
  const auto split = [](const Array& x) { return np::divmod(x, 3); };
  for (const auto& [quotient, remainder] :
       {np::jit(split)(np::array({7, -1})), np::vmap(split)(np::array({7, -1}))}) {
    EXPECT_THAT(quotient, IsArray({2, -1}));
    EXPECT_THAT(remainder, IsArray({1, 2}));
  }
  const auto svd = [](const Array& a) { return np::linalg::svd(a); };
  const Array stack = np::array({{{3.0, 0.0}, {0.0, -4.0}}, {{0.0, 2.0}, {1.0, 0.0}}});
  EXPECT_THAT(np::jit(np::vmap(svd))(stack).S, IsCloseTo({{4.0, 3.0}, {2.0, 1.0}}));
}

TEST(ResultTest, TheyAreDifferentiatedAsArgumentsAndAsResults) {
  const auto product = [](const DivMod& parts) { return parts.quotient * parts.remainder; };
  const DivMod slopes = np::grad(product)(DivMod{np::array(2.0), np::array(5.0)});
  EXPECT_THAT(slopes.quotient, IsArray(5.0));
  EXPECT_THAT(slopes.remainder, IsArray(2.0));
  const auto split = [](const Array& x) { return np::divmod(x, 3); };
  EXPECT_THAT(np::jvp(split, std::tuple(7.5), std::tuple(1.0)).second.remainder, IsArray(1.0));
}

}  // namespace
}  // namespace weft::testing

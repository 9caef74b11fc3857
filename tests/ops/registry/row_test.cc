#include "weft/ops/registry/row.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "weft/array/array.h"
#include "weft/ops/registry/registry.h"

namespace weft::detail::registry {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::ThrowsMessage;

struct Options {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray weights = none;
  double scale = 0.5;
};

struct Pair {
  Array first;
  std::vector<Array> rest;
};

// Says which overload ran, and what it got.
struct Overloads {
  std::string operator()(Int a) const { return std::to_string(a); }
  std::string operator()(Int a, const Options&) const { return std::to_string(a) + " options"; }
  std::string operator()(Int a, Int b, Int c, const Options& = {}) const {
    return std::to_string(a) + std::to_string(b) + std::to_string(c);
  }
};

const Rows kRows = {
    row<"a, axes=(0, -1), mode='edge', *, weights=None, scale=5e-1 -> first, rest", ArrayLike, Axes,
        std::string_view, Options>("space::pair",
                                   [](const ArrayLike& a, const Axes&, std::string_view,
                                      const Options&) { return Pair{a.array(), {}}; })
        .differentiable_only_in({"weights"}),
    row<"a, b=2, c=3, *, weights=None, scale=0.5", Int, Int, Int, Options>("which", Overloads()),
};

std::string which(const std::vector<Value>& positional, const std::vector<Keyword>& keywords = {}) {
  return *find("which")(positional, keywords).if_string();
}

TEST(RowTest, DescribesEachParameterFromItsTypeAndTheSignature) {
  using testing::_;
  const std::vector<Parameter>& parameters = find("space.pair").parameters;
  EXPECT_THAT(parameters,
              ElementsAre(FieldsAre("a", kArray, _, false, false),
                          FieldsAre("axes", kInteger | kIntegers | kNone, _, false, false),
                          FieldsAre("mode", kString, _, false, false),
                          FieldsAre("weights", kArray | kNone, _, true, true),
                          FieldsAre("scale", kFloat, _, true, false)));
  EXPECT_FALSE(parameters[0].default_value.has_value());
  EXPECT_EQ(read<Ints>(*parameters[1].default_value).values(), Shape({0, -1}));
  EXPECT_EQ(read<std::string>(*parameters[2].default_value), "edge");
  EXPECT_TRUE(parameters[3].default_value->is_none());
  EXPECT_EQ(read<double>(*parameters[4].default_value), 0.5);
}

TEST(RowTest, StructResultBecomesARecord) {
  const Function& pair = find("space.pair");
  const Value result = pair(std::vector<Value>{7});
  EXPECT_EQ(pair.result, kRecord);
  EXPECT_THAT(result.names(), ElementsAre("first", "rest"));
  EXPECT_EQ(result["first"].if_array()->item<int>(), 7);
  EXPECT_TRUE(result["rest"].if_list()->empty());
}

TEST(RowTest, CallsTheShortestOverloadThatHoldsTheArguments) {
  EXPECT_EQ(which({1}), "1");
  EXPECT_EQ(which({1}, {{"scale", 2}}), "1 options");
  EXPECT_EQ(which({1, 5}), "153");
  EXPECT_EQ(which({}, {{"c", 9}, {"a", 1}}), "129");
}

TEST(RowTest, WrongKindNamesTheFunctionAndTheParameter) {
  EXPECT_THAT([] { which({1, 0.5}); },
              ThrowsMessage<DTypeError>("which: b needs an integer, got a float"));
}

TEST(ValueTest, ListsNestAtMost64Deep) {
  Value value = 1;
  for (int depth = 0; depth < 64; ++depth) value = Value::list({value});
  EXPECT_THROW(Value::list({value}), ValueError);
}

}  // namespace
}  // namespace weft::detail::registry

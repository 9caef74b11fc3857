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

struct PairOptions {
  KeywordsOnly _ = KeywordsOnly();
  double offset = 0;
  OptionalArray weights = none;
  double scale = 0.5;
};

struct Pair {
  Array first;
  std::vector<Array> rest;
};

}  // namespace

// Not in the order of the struct, which must not matter.
template <>
struct Fields<PairOptions> {
  static void each(auto visit) {
    visit(&PairOptions::weights, {"weights", none});
    visit(&PairOptions::scale, {"scale", 0.5});
    visit(&PairOptions::offset, {"offset", 0});
  }
};

template <>
struct Fields<Pair> {
  static void each(auto visit) {
    visit(&Pair::first, "first");
    visit(&Pair::rest, "rest");
  }
};

namespace {

Pair pair(const ArrayLike& a, const Axes&, std::string_view, const PairOptions&) {
  return {a.array(), {}};
}

std::string echo(Int a, Int b, Int c, const PairOptions& options) {
  return testing::PrintToString(std::vector<double>{static_cast<double>(100 * a + 10 * b + c),
                                                    options.offset, options.scale});
}

const Rows kRows([] {
  add_row("space.pair", pair, {"a", {"axes", {0, -1}}, {"mode", "edge"}});
  add_row("which", echo, {"a", {"b", 2}, {"c", 3}});
});

std::string which(const std::vector<Value>& positional, const std::vector<Keyword>& keywords = {}) {
  return *find("which")(positional, keywords).if_string();
}

TEST(RowTest, DescribesEachParameterFromItsTypeAndItsName) {
  using testing::_;
  const std::vector<Parameter>& parameters = find("space.pair").parameters;
  EXPECT_THAT(parameters, ElementsAre(FieldsAre("a", kArray, _, false),
                                      FieldsAre("axes", kInteger | kIntegers | kNone, _, false),
                                      FieldsAre("mode", kString, _, false),
                                      FieldsAre("weights", kArray | kNone, _, true),
                                      FieldsAre("scale", kFloat, _, true),
                                      FieldsAre("offset", kFloat, _, true)));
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

TEST(RowTest, ArgumentsBindByPositionOrByNameAndTheRestHaveTheirDefaults) {
  EXPECT_EQ(which({1}), "{ 123, 0, 0.5 }");
  EXPECT_EQ(which({1, 5}, {{"scale", 2}}), "{ 153, 0, 2 }");
  EXPECT_EQ(which({}, {{"offset", 7}, {"c", 9}, {"a", 1}}), "{ 129, 7, 0.5 }");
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

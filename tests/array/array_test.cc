// Making arrays, reading them out, and the context. The conformance suite compares operators and
// indexing with NumPy at large; this covers what only C++ can show.

#include "weft/array/array.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <list>
#include <ranges>
#include <sstream>
#include <thread>
#include <vector>

#include "weft/tests/support/matchers.h"

namespace np = weft;

namespace weft::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StrEq;
using ::testing::ThrowsMessage;

template <class T>
std::string printed(const T& value) {
  return (std::ostringstream() << value).str();
}

TEST(MakeTest, SinglePrecisionNarrowsOnlyWhatNothingAskedToBeWide) {
  EXPECT_EQ(np::ones(2).dtype(), np::float32);
  EXPECT_EQ(np::array({0.5}).dtype(), np::float32);
  EXPECT_EQ(np::array({1, 2}).dtype(), np::int32);
  EXPECT_EQ(np::array({1, 1LL << 40}).dtype(), np::int64);
  EXPECT_EQ((np::arange(3) / 2).dtype(), np::float32);
  EXPECT_EQ((np::arange(3) + np::ones(3)).dtype(), np::float32);
  EXPECT_EQ((np::ones(2) + std::vector<double>{1, 2}).dtype(), np::float64);
}

TEST(MakeTest, NumpyPrecisionHasNumpysDefaults) {
  const np::ScopedContext scope({.precision = np::Precision::numpy});
  EXPECT_EQ(np::ones(2).dtype(), np::float64);
  EXPECT_EQ(np::arange(5).dtype(), np::int64);
  EXPECT_EQ((np::ones(2, np::int32) + np::ones(2, np::float32)).dtype(), np::float64);
  EXPECT_EQ((np::ones(2, np::float16) * 0.5).dtype(), np::float16);
}

TEST(MakeTest, BracesKeepTheirNesting) {
  EXPECT_EQ(np::array(1).shape(), Shape());
  EXPECT_EQ(np::array({1}).shape(), Shape({1}));
  EXPECT_EQ(np::array({{1}}).shape(), Shape({1, 1}));
  EXPECT_EQ(np::array({{1}, {2}}).shape(), Shape({2, 1}));
  EXPECT_THAT(np::array({np::arange(2), {5, 6}}), IsArray({{0, 1}, {5, 6}}));
  EXPECT_THROW(np::array({{1, 2}, {3}}), ShapeError);
}

TEST(MakeTest, NumbersGoStraightToTheRequestedDType) {
  EXPECT_EQ(np::array({0.1}, np::float64).item<double>(), 0.1);
  EXPECT_EQ(np::array(UINT64_MAX).item<uint64_t>(), UINT64_MAX);
  EXPECT_THAT([] { np::array({300}, np::uint8); },
              ThrowsMessage<ValueError>(StrEq("array: 300 is out of bounds for uint8")));
}

TEST(MakeTest, ContainersAreCopiedWithTheirOwnDType) {
  std::vector<int16_t> values = {1, 2};
  const Array a = np::array(values);
  values[0] = 9;
  EXPECT_THAT(a, IsArray(np::array({1, 2}, np::int16)));
  EXPECT_THAT(np::array(std::list<bool>{true, false}), IsArray({true, false}));
  EXPECT_THAT(np::array(std::vector<std::array<float, 2>>{{1, 2}, {3, 4}}),
              IsArray({{1.0, 2.0}, {3.0, 4.0}}));
}

TEST(MakeTest, RankAndElementCountAreLimited) {
  EXPECT_EQ(np::zeros(std::vector<int>(64, 1)).ndim(), 64);
  EXPECT_THAT([] { np::zeros(std::vector<int>(65, 1)); },
              ThrowsMessage<ValueError>(HasSubstr("at most 64")));
  EXPECT_THROW(np::zeros({0, 1LL << 62, 1LL << 62}), ValueError);
  EXPECT_THROW(np::zeros({1LL << 61}), ValueError);
  EXPECT_THROW(np::zeros({uint64_t{0} - 1}), ValueError);
  EXPECT_THROW(np::zeros({2, -1}), ValueError);
  EXPECT_THROW(np::arange(1e30), ValueError);
  EXPECT_THROW(np::zeros({1LL << 40, 1}) + np::zeros({1LL << 40}), ValueError);
}

TEST(MakeTest, NoViewOrListPassesTheRankLimit) {
  const Array deepest = np::zeros(std::vector<int>(64, 1));
  const auto refuses = ThrowsMessage<ValueError>(HasSubstr("at most 64"));
  EXPECT_THAT([&] { deepest(np::newaxis); }, refuses);
  EXPECT_THAT([&] { deepest.reshape(std::vector<int>(65, 1)); }, refuses);
  EXPECT_THAT([&] { np::array({deepest, deepest}); }, refuses);
  EXPECT_THAT([] { np::array(1, {.ndmin = 65}); }, refuses);
}

TEST(ArrayTest, ShapesCompareAndPrintAsInPython) {
  const Array a = np::zeros({2, 3});
  EXPECT_EQ(a.shape(), Shape({2, 3}));
  EXPECT_NE(a.shape(), a.T().shape());
  EXPECT_EQ(a.shape(-1), 3);
  EXPECT_EQ(printed(a.shape()) + printed(a(0).shape()) + printed(a(0, 0).shape()), "(2, 3)(3,)()");
}

// These are promised, and the record of the public surface does not see inherited members.
TEST(ArrayTest, AShapeWorksAsAVector) {
  Shape shape;
  EXPECT_TRUE(shape.empty());
  shape.push_back(2);
  shape.push_back(3);
  shape[0] = 5;
  EXPECT_EQ(shape.size(), 2);
  EXPECT_EQ(shape.back(), 3);
  EXPECT_EQ(*shape.data(), 5);
  EXPECT_EQ(std::vector(shape.begin(), shape.end()), (std::vector<int64_t>{5, 3}));
}

TEST(ArrayTest, DTypesAreNamedByStrings) {
  EXPECT_EQ(np::ones(1).astype("int8").dtype(), np::int8);
  EXPECT_EQ(DType("f2"), np::float16);
  EXPECT_THROW(DType("float33"), DTypeError);
}

TEST(ArrayTest, DefaultAndMovedFromArraysAreEmpty) {
  Array a = np::ones(3);
  const Array b = std::move(a);
  EXPECT_THAT(a + 1, IsArray(np::zeros(0)));  // NOLINT(bugprone-use-after-move)
  EXPECT_EQ(Array().size(), 0);
}

TEST(ArrayTest, ErrorsNameTheFunctionThatWasCalled) {
  EXPECT_THAT([] { np::ones(2) * np::ones(3); },
              ThrowsMessage<ShapeError>(StrEq(
                  "multiply: operands could not be broadcast together with shapes (2,) and (3,)")));
}

TEST(ArrayTest, ItemConvertsAndTakesEveryFormOfIndex) {
  const Array a = (np::arange(6) + 0.5).reshape({2, 3}).T();
  EXPECT_EQ(a.item<double>(2, 1), 5.5);
  EXPECT_EQ(a.item<int>(-1, 0), 2);
  EXPECT_EQ(a.item<float>(1), 3.5);
  EXPECT_THROW(a.item<float>(), ValueError);
  EXPECT_THROW(a.item<float>(3, 0), IndexError);
  EXPECT_THROW(static_cast<void>(static_cast<bool>(a)), ValueError);
  EXPECT_TRUE(a(0, 0) > 0);
}

TEST(ArrayTest, SpanIsInCOrderAndStaysPut) {
  const Array a = np::arange(4).reshape({2, 2}).T();
  EXPECT_THAT(a.span<int32_t>(), ElementsAre(0, 2, 1, 3));
  EXPECT_EQ(a.span<int32_t>().data(), a.span<int32_t>().data());
  EXPECT_THAT(a.to_vector<bool>(), ElementsAre(false, true, true, true));
  EXPECT_THROW(a.span<float>(), DTypeError);
}

TEST(ArrayTest, EditChangesNoOtherArray) {
  Array a = np::arange(3);
  const Array copy = a;
  const Array view = a(np::slice(1));
  a.edit<int32_t>([](std::span<int32_t> values) { values[0] = 7; });
  EXPECT_THAT(a, IsArray({7, 1, 2}));
  EXPECT_THAT(copy, IsArray({0, 1, 2}));
  EXPECT_THAT(view, IsArray({0}));
}

TEST(ArrayTest, ViewReinterpretsBytes) {
  EXPECT_EQ(np::array(1.0).view(np::uint32).item<uint32_t>(), 0x3f800000);
  EXPECT_THAT(np::array({0x0201}, np::int16).view(np::int8), IsArray(np::array({1, 2}, np::int8)));
  EXPECT_THROW(np::ones(3, np::int8).view(np::int16), ValueError);
}

// 1 + 2^-11 + 2^-30 is just above a tie in float16, but rounds to the tie in float32.
TEST(ArrayTest, HalfFloatsAreRoundedOnce) {
  const auto rounded = [](double value, DType dtype) {
    return np::array(value, np::float64).astype(dtype).item<double>();
  };
  EXPECT_EQ(rounded(1 + 0x1p-11 + 0x1p-30, np::float16), 1 + 0x1p-10);
  EXPECT_EQ(rounded(1 + 0x1p-11, np::float16), 1);
  EXPECT_EQ(rounded(1 + 0x1p-8 + 0x1p-30, np::bfloat16), 1 + 0x1p-7);
  EXPECT_EQ(rounded(65520, np::float16), np::inf);
  EXPECT_EQ(rounded(1e300, np::bfloat16), np::inf);
  EXPECT_EQ(rounded(0x1.1p-25, np::float16), 0x1p-24);
}

TEST(IndexTest, ComposedNegativeStepsKeepTheirPlace) {
  const Slice reversed = np::slice(none, none, -1);
  EXPECT_THAT(np::arange(6).reshape({3, 2})(reversed)(reversed)(reversed),
              IsArray({{4, 5}, {2, 3}, {0, 1}}));
  EXPECT_THAT(np::arange(10)(reversed)(np::slice(7, 1, -2)), IsArray({2, 4, 6}));
}

TEST(IndexTest, BracesAreAListAndNeverAnInteger) {
  const Array x = np::arange(6).reshape({3, 2});
  EXPECT_THAT(x({1}), IsArray({{2, 3}}));
  EXPECT_THAT(x({0, 2}, 1), IsArray({1, 5}));
  EXPECT_THAT(x({true, false, true}, np::slice(1)), IsArray({{0}, {4}}));
  EXPECT_THAT(x(std::vector<size_t>{2}, np::newaxis, np::ellipsis), IsArray({{{4, 5}}}));
}

TEST(IndexTest, AVectorOfArraysIsAnIndexForEachAxis) {
  const std::vector<Array> corners = {np::array({0, 1}), np::array({1, 0})};
  Array x = np::array(corners);
  EXPECT_THAT(x(corners), IsArray({1, 1}));
  x.at(corners) += 4;
  EXPECT_THAT(x, IsArray({{0, 5}, {5, 0}}));
}

TEST(IndexTest, WritesToTemporariesDoNotCompile) {
  static_assert(!std::is_assignable_v<Array, Array>);
  static_assert(!std::is_assignable_v<Writer, Writer>);
  static_assert(std::is_assignable_v<Writer, int>);
  Array x = np::zeros({2, 2});
  Array row = x(0);
  row += 1;
  EXPECT_THAT(x, IsArray(np::zeros({2, 2})));
}

TEST(IndexTest, TheRightSideIsReadBeforeTheWrite) {
  Array m = np::arange(9).reshape({3, 3});
  m += m.T();
  EXPECT_THAT(m, IsArray({{0, 4, 8}, {4, 8, 12}, {8, 12, 16}}));
  Array v = np::arange(1, 6);
  v.at(np::slice(1, none)) += v(np::slice(-1));
  EXPECT_THAT(v, IsArray({1, 3, 5, 7, 9}));
  v.at(np::slice(none, none, -1)) = v;
  EXPECT_THAT(v, IsArray({9, 7, 5, 3, 1}));
}

TEST(IndexTest, AFailedWriteChangesNothing) {
  for (const int count : {4, 100'000}) {
    Array x = np::zeros(count);
    np::eval(x);
    EXPECT_THAT([&] { x.at(np::arange(count) + 1) = 1; },
                ThrowsMessage<IndexError>(HasSubstr("at: index")));
    EXPECT_THAT(x, IsArray(np::zeros(count)));
  }
}

TEST(IndexTest, AWriteOfNothingStillChecksItsIndices) {
  Array x = np::ones({2, 3});
  x.at({1}, np::slice(0)) = 5;
  EXPECT_THAT(x, IsArray(np::ones({2, 3})));
  EXPECT_THROW(x.at({2}, np::slice(0)) = 5, IndexError);
}

TEST(IndexTest, AViewOutlivesItsSource) {
  const Array view = [] { return (np::arange(6.0).reshape({2, 3}) * 2).T(); }();
  const std::vector<Array> others = {np::ones({2, 3}), np::ones({2, 3})};
  EXPECT_THAT(view, IsArray({{0.0, 6.0}, {2.0, 8.0}, {4.0, 10.0}}));
}

TEST(IndexTest, AnAccumulationThatOverflowsChangesNothing) {
  for (const int size : {2, 1000}) {
    Array x = np::ones(size, int32);
    EXPECT_THAT([&] { x.at({1, 1}).add(1 << 30); },
                ThrowsMessage<ValueError>(HasSubstr("at: a result overflows int32")));
    EXPECT_THAT(x, IsArray(np::ones(size, int32)));
  }
}

TEST(IndexTest, AccumulationsWorkInPlace) {
  for (const DType dtype : {float32, float16, int32, int64}) {
    Array x = np::zeros(1 << 20, dtype);
    x.at(0) = 0;
    np::eval(x);
    np::reset_stats();
    for (int i = 0; i < 10; ++i) {
      x.at({5, 7, 5}).add(1);
      x.at({6, 6}).max({2, 3});
    }
    EXPECT_THAT(x(np::slice(4, 8)), IsArray(np::array({0, 20, 3, 10}, dtype)));
    EXPECT_LT(np::stats().allocated_bytes, 1 << 20) << dtype;
  }
}

TEST(IterationTest, GivesTheSlicesAlongTheFirstAxis) {
  std::vector<Array> rows;
  for (const Array& row : np::arange(6).reshape({2, 3})) rows.push_back(row);
  EXPECT_THAT(rows, ElementsAre(IsArray({0, 1, 2}), IsArray({3, 4, 5})));
  EXPECT_THAT(std::vector<Array>(rows[1].begin(), rows[1].end()),
              ElementsAre(IsArray(3), IsArray(4), IsArray(5)));
  EXPECT_EQ(std::ranges::distance(np::zeros({2, 3})), 2);
  EXPECT_EQ(std::ranges::distance(np::zeros({2, 0})), 2);
  EXPECT_EQ(std::ranges::distance(np::zeros({0, 3})), 0);
  EXPECT_THAT([] { np::array(1).begin(); }, ThrowsMessage<DTypeError>(HasSubstr("0-d array")));
}

TEST(IterationTest, SeesWhatTheLoopWritesAhead) {
  Array x = np::ones(4, int32);
  for (int next = 1; const Array& element : x) {
    if (next < 4) x.at(next++) += element;
  }
  EXPECT_THAT(x, IsArray({1, 2, 3, 4}));
}

TEST(IterationTest, AnArrayIsStillNoContainer) {
  static_assert(std::ranges::forward_range<Array>);
  static_assert(!std::convertible_to<Array, Arrays> && !std::convertible_to<Array, Ints>);
  static_assert(!std::convertible_to<std::vector<Array>, ArrayLike>);
  const Array x = np::array({1, 2});
  EXPECT_THAT(std::vector<Array>{x}, ElementsAre(IsArray(x)));
  EXPECT_EQ(::testing::PrintToString(x), "[1 2]");
}

TEST(ContextTest, AScopeChangesOnlyItsFieldsAndItsThread) {
  const np::ScopedContext outer({.threads = 3});
  {
    const np::ScopedContext inner({.precision = np::Precision::numpy});
    EXPECT_EQ(np::get_context().threads, 3);
    std::thread([] { EXPECT_EQ(np::ones(1).dtype(), np::float32); }).join();
  }
  EXPECT_EQ(np::get_context().precision, np::Precision::single);
}

TEST(ContextTest, SetContextReachesEveryThread) {
  np::set_context({.mode = np::Mode::graph});
  np::set_context({.device = np::Device::named("CPU")});
  std::thread([] { EXPECT_EQ(np::get_context().mode, np::Mode::graph); }).join();
  np::set_context({.mode = np::Mode::pynative});
}

TEST(ContextTest, BadSettingsAreRefused) {
  EXPECT_THROW(np::set_context({.threads = 0}), ValueError);
  EXPECT_THAT([] { np::Device::named("Ascend"); },
              ThrowsMessage<DeviceError>(HasSubstr("the devices are CPU")));
}

}  // namespace
}  // namespace weft::testing

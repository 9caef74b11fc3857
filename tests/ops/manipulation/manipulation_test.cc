// What the comparison with NumPy cannot see: C++ spellings, callbacks, messages and memory.

#include "weft/ops/manipulation/manipulation.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "weft/array/array.h"
#include "weft/tests/support/matchers.h"

namespace {

namespace np = weft;
using np::testing::IsArray;
using ::testing::ElementsAre;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

int64_t bytes_allocated_by(const auto& work) {
  np::reset_stats();
  np::eval(work());
  return np::stats().allocated_bytes;
}

np::Array twice(const np::ArrayLike& x) { return x + x; }
[[maybe_unused]] np::Array twice(const np::ArrayLike& x, np::DType dtype) {
  return twice(x).astype(dtype);
}

TEST(SpellingTest, OptionsMayFollowAnyPositionalArgument) {
  const np::Array x = np::array({{3, 1}, {2, 4}});
  EXPECT_EQ(np::concatenate({x, x}, {.dtype = np::int8}).dtype(), np::int8);
  EXPECT_EQ(np::concatenate({x, x}, {.dtype = np::none}).shape(), np::Shape({4, 2}));
  EXPECT_EQ(np::stack({x, x}, -1, {.dtype = np::int8}).dtype(), np::int8);
  EXPECT_THAT(np::sort(x, {.descending = true}), IsArray({{3, 1}, {4, 2}}));
  EXPECT_THAT(np::sort(x, 0, {.descending = true}), IsArray({{3, 4}, {2, 1}}));
  EXPECT_THAT(np::sort(x, np::none, "stable"), IsArray({1, 2, 3, 4}));
  EXPECT_THAT(np::unique(x, {.axis = 0}), IsArray({{2, 4}, {3, 1}}));
  EXPECT_EQ(np::array_str({0.126, 1.0}, {.precision = 2}), "[0.13 1.  ]");
}

TEST(SpellingTest, SplitTellsANumberOfPartsFromAListOfOneCut) {
  EXPECT_THAT(np::split(np::arange(3), 3), ElementsAre(IsArray({0}), IsArray({1}), IsArray({2})));
  EXPECT_THAT(np::split(np::arange(4), {3}), ElementsAre(IsArray({0, 1, 2}), IsArray({3})));
}

TEST(SpellingTest, AtLeastTakesOneArrayOrSeveral) {
  EXPECT_THAT(np::atleast_2d({1, 2}), IsArray({{1, 2}}));
  EXPECT_THAT(np::atleast_1d(1, {2, 3}, 4),
              ElementsAre(IsArray({1}), IsArray({2, 3}), IsArray({4})));
}

TEST(SpellingTest, FixedNumbersOfResultsBindToNames) {
  const auto [q, k, v] = np::unpack<3>(np::split(np::array({{1, 2, 3}}), 3, -1));
  EXPECT_THAT(np::concatenate({v, k, q}, 1), IsArray({{3, 2, 1}}));
  const auto [values, times] = np::unique_counts({7, 5, 7});
  EXPECT_THAT(values, IsArray({5, 7}));
  EXPECT_THAT(times, IsArray(std::vector<int64_t>{1, 2}));
}

TEST(UnpackTest, RefusesAnotherNumberOfArrays) {
  EXPECT_THAT([] { np::unpack<3>(np::split(np::arange(4), 2)); },
              ThrowsMessage<np::ValueError>("unpack: expected 3 arrays, got 2"));
}

TEST(CallbackTest, PiecesAreLambdasOverloadedNamesOrNumbers) {
  const np::Array x = np::array({-2, 0, 3});
  EXPECT_THAT(np::piecewise(x, {x < 0, x > 0}, {[](const auto& v) { return -v; }, twice, 9}),
              IsArray({2, 9, 6}));
}

TEST(CallbackTest, ALineMayGiveAPlainNumber) {
  const auto length = [](const np::Array& line) { return line.size(); };
  EXPECT_THAT(np::apply_along_axis(length, 0, np::ones({3, 2})), IsArray({3, 3}));
}

TEST(CallbackTest, AnErrorInsideKeepsItsTypeAndItsOwnName) {
  const auto misuse = [](const np::Array& x, int) { return np::reshape(x, 5); };
  EXPECT_THAT([&] { np::apply_over_axes(misuse, np::ones(2), 0); },
              ThrowsMessage<np::ShapeError>(StartsWith("reshape: ")));
  const auto fail = [](const np::Array&) -> np::Array { throw std::logic_error("mine"); };
  EXPECT_THROW(np::apply_along_axis(fail, 0, np::ones(2)), std::logic_error);
}

TEST(ErrorTest, NamesTheFunctionThatWasCalledAndNotItsParts) {
  EXPECT_THAT([] { np::hsplit(np::ones({2, 3}), 2); },
              ThrowsMessage<np::ShapeError>(
                  "hsplit: axis 1 of shape (2, 3) does not divide into 2 equal sections"));
}

TEST(MemoryTest, ViewsMoveNoElement) {
  const np::Array x = np::zeros({512, 512});
  np::eval(x);
  EXPECT_EQ(bytes_allocated_by([&] {
              const np::Array turned = np::rot90(np::split(np::flip(x), 2)[1]);
              return np::sliding_window_view(np::expand_dims(turned, 0), 100, 1);
            }),
            0);
}

TEST(MemoryTest, CopiesAllocateLittleMoreThanTheirResult) {
  const np::Array x = np::zeros({512, 512});
  const np::Array index = np::zeros({512, 512}, np::int32);
  np::eval(x, index);
  const int64_t bytes = x.size() * x.dtype().itemsize();
  const int64_t slack = bytes / 16;
  EXPECT_LE(bytes_allocated_by([&] { return np::roll(x, 3); }), bytes + slack);
  EXPECT_LE(bytes_allocated_by([&] { return np::repeat(x, 4, 1); }), 4 * bytes + slack);
  EXPECT_LE(bytes_allocated_by([&] { return np::tile(x, {4, 1}); }), 4 * bytes + slack);
  EXPECT_LE(bytes_allocated_by([&] { return np::take_along_axis(x, index); }), bytes + slack);
  EXPECT_LE(bytes_allocated_by([&] { return np::choose(index, {x, 1, x * 2}); }), bytes + slack);
}

TEST(LimitTest, AnOversizedResultIsRefusedBeforeAnythingIsAllocated) {
  const np::Array x = np::ones({2, 2});
  constexpr int64_t kHuge = int64_t{1} << 40;
  np::reset_stats();
  EXPECT_THROW(np::tile(x, {kHuge, kHuge}), np::ValueError);
  EXPECT_THROW(np::tile(x, {0, kHuge, kHuge}), np::ValueError);
  EXPECT_THROW(np::repeat(x, INT64_MAX), np::ValueError);
  EXPECT_THROW(np::repeat(x, UINT64_MAX), np::ValueError);
  EXPECT_THROW(np::array_split(x, INT64_MAX), np::ValueError);
  EXPECT_EQ(np::tile(x, {0, kHuge}).shape(), np::Shape({0, 2 * kHuge}));
  EXPECT_LT(np::stats().allocated_bytes, 1024);
}

TEST(LimitTest, TheRefusalNamesTheLimit) {
  constexpr int64_t kHuge = int64_t{1} << 62;
  const np::Array x = np::ones(2);
  const auto is_too_big = ThrowsMessage<np::ValueError>(::testing::HasSubstr("63 bits"));
  EXPECT_THAT([&] { np::tile(x, kHuge); }, is_too_big);
  EXPECT_THAT([&] { np::repeat(x, np::full(2, kHuge, np::int64)); }, is_too_big);
  EXPECT_THAT([&] { np::broadcast_to(1, {0, kHuge, kHuge}); }, is_too_big);
}

}  // namespace

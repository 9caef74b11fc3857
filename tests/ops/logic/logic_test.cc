#include "weft/ops/logic/logic.h"

#include <cstdint>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/array/array.h"
#include "weft/tests/support/matchers.h"

namespace weft {
namespace {

using testing::IsArray;

TEST(LogicTest, OptionsTakeEffectAfterAnyArgument) {
  const Array x = array({{1, 0}, {1, 1}});
  EXPECT_THAT(all(x, {.keepdims = true}), IsArray({{false}}));
  EXPECT_THAT(all(x, 1), IsArray({false, true}));
  EXPECT_THAT(any(x, {0, 1}, {.keepdims = true}), IsArray({{true}}));
  EXPECT_THAT(sometrue(x, {.keepdims = true}), IsArray({{true}}));
  EXPECT_THAT(isin({1, 2}, {2, 3}, {.invert = true}), IsArray({true, false}));
  EXPECT_THAT(isclose({1.0, nan}, {1.5, nan}, {.atol = 1, .equal_nan = true}),
              IsArray({true, true}));
  EXPECT_FALSE(allclose(x, x + 1));
  EXPECT_TRUE(allclose(x, x + 1, {.rtol = 1}));
  EXPECT_TRUE(array_equal({nan}, {nan}, {.equal_nan = true}));
  EXPECT_THROW(less(x, 1, {.dtype = int32}), DTypeError);
}

// No float tells these apart, and the cast of -1 is a member.
TEST(LogicTest, IsinComparesSignedWithUnsignedExactly) {
  constexpr int64_t kLarge = int64_t{1} << 62;
  Array members = arange(100, uint64) * 2 + kLarge;
  members.at(0) = UINT64_MAX;
  EXPECT_THAT(isin({kLarge + 1, kLarge + 2, -1}, members), IsArray({false, true, false}));
}

TEST(LogicTest, AllcloseAllocatesNoTemporary) {
  const Array x = arange(1'000'000, float32);
  eval(x);
  reset_stats();
  EXPECT_TRUE(allclose(x, x));
  EXPECT_LT(stats().allocated_bytes, x.size() / 10);
}

TEST(LogicTest, IsinNeedsLinearMemory) {
  const Array x = arange(100'000, int64);
  eval(x);
  reset_stats();
  EXPECT_TRUE(all(isin(x, x)));
  EXPECT_LT(stats().allocated_bytes, 6 * x.size() * int64.itemsize());
}

}  // namespace
}  // namespace weft

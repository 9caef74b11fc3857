// What attention costs. pytorch_test.cc has its values.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>

#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace weft::nn {
namespace {

using testing::IsCloseTo;

int64_t peak_bytes(int64_t tokens, bool planned, bool causal) {
  const Array x = random::Generator(0).normal({3, tokens, 2, 16});
  eval(x);
  const auto gradient = grad([&](const Array& given) {
    const Array all = swapaxes(given, 1, 2);

    return sum(
        square(attention(all(0), all(1), all(2), {.mask = arange(tokens) > 2, .causal = causal})));
  });
  reset_stats();
  const int64_t before = stats().live_bytes;
  eval(planned ? jit(gradient)(x) : gradient(x));
  return stats().peak_bytes - before;
}

TEST(AttentionTest, MemoryIsLinearInTheTokensForTheGradientToo) {
  for (const bool planned : {false, true}) {
    for (const bool causal : {false, true}) {
      SCOPED_TRACE(::testing::Message() << "planned " << planned << ", causal " << causal);
      const int64_t peak = peak_bytes(4096, planned, causal);
      EXPECT_LT(peak, 5 * peak_bytes(1024, planned, causal));
      EXPECT_LT(peak, 2 * 4096 * 4096 * 4 / 6);
    }
  }
}

TEST(AttentionTest, DecodingPlansOnceAndAgreesWithTheWhole) {
  random::Generator rng(0);
  const Array q = rng.normal({4, 12, 8});
  const Array k = rng.normal({2, 12, 8});
  const Array v = rng.normal({2, 12, 8});
  const Array whole = attention(q, k, v, {.causal = true});
  int traces = 0;
  const auto step =
      jit([&](KeyValueCache cache, const Array& query, const Array& key, const Array& value) {
        ++traces;
        Array y = cache.attend(query, key, value);
        return std::pair(std::move(cache), std::move(y));
      });
  std::pair state(KeyValueCache::empty({2, 12, 8}), Array());
  const auto decode = [&](int begin, int end) {
    const auto part = [&](const Array& x) { return x(slice(), slice(begin, end)); };
    state = step(std::move(state.first), part(q), part(k), part(v));
    EXPECT_THAT(state.second, IsCloseTo(part(whole)));
  };
  decode(0, 5);
  for (int i = 5; i < 12; ++i) decode(i, i + 1);
  EXPECT_EQ(traces, 2);
  EXPECT_THROW(decode(0, 1), IndexError);
}

TEST(AttentionTest, MisuseIsNamed) {
  const Array x = ones({4, 3, 2});
  EXPECT_THROW(attention(x, ones({3, 3, 2}), ones({3, 3, 2})), ShapeError);
  EXPECT_THROW(attention(x, x, x, {.mask = ones({2, 3}, bool_)}), ShapeError);
  EXPECT_THROW(attention(x, x, x, {.mask = ones({3, 3}, int32)}), DTypeError);
  EXPECT_THROW(rope(ones({2, 3})), ShapeError);
}

}  // namespace
}  // namespace weft::nn

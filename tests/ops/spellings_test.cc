// What the comparison with NumPy cannot see of selection, edits and dtypes: their C++ spellings,
// the dtypes and precision that NumPy lacks, and partitions that are long enough not to be sorted.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

#include "weft/graph/autodiff.h"
#include "weft/graph/jit.h"
#include "weft/graph/vmap.h"
#include "weft/ops/generation/generation.h"
#include "weft/ops/manipulation/manipulation.h"
#include "weft/ops/math/math.h"
#include "weft/tests/support/matchers.h"

namespace {

namespace np = weft;
using np::testing::HasBitsOf;
using ::testing::ElementsAre;

std::vector<double> values(const np::Array& x) { return x.to_vector<double>(); }

np::Array median_in_place(const np::Array& x) { return np::partition(x, x.shape(-1) / 2); }

TEST(PartitionTest, GivesTheSameOrderOnAnyThreadsAndUnderTransforms) {
  const np::Array x = np::random::Generator(0).normal({2, 200'003});
  const np::Array expected = median_in_place(x);
  ASSERT_TRUE(np::max(expected != np::sort(x)));
  EXPECT_THAT(median_in_place(x(1)), HasBitsOf(expected(1)));
  EXPECT_THAT(np::jit(median_in_place)(x), HasBitsOf(expected));
  EXPECT_THAT(np::vmap(median_in_place)(x), HasBitsOf(expected));
  const np::ScopedContext alone({.threads = 1});
  EXPECT_THAT(median_in_place(x(1)), HasBitsOf(expected(1)));
}

TEST(PartitionTest, DerivativesFollowEachElement) {
  const np::Array x = np::random::Generator(1).normal({5003});
  const np::Array y = median_in_place(x);
  // Each element is its own tangent, and each result its own cotangent.
  EXPECT_THAT(np::jvp(median_in_place, std::tuple(x), std::tuple(x)).second, HasBitsOf(y));
  const auto weighted = [&](const np::Array& v) { return np::sum(median_in_place(v) * y); };
  EXPECT_THAT(np::grad(weighted)(x), HasBitsOf(x));
}

TEST(SpellingsTest, TopKUnpacks) {
  const auto [largest, indices] = np::top_k({3, 9, 1, 9}, 3);
  EXPECT_THAT(values(largest), ElementsAre(9, 9, 3));
  EXPECT_THAT(values(indices), ElementsAre(1, 3, 0));
}

TEST(SpellingsTest, DeleteAndInsertTakeSlices) {
  const np::Array x = np::arange(5);
  const auto odd = [](const np::Array& v) {
    return np::delete_(v, np::slice(np::none, np::none, 2));
  };
  EXPECT_THAT(values(np::jit(odd)(x)), ElementsAre(1, 3));
  EXPECT_THAT(values(np::delete_(x, {0, 1, 2})), ElementsAre(3, 4));
  EXPECT_THAT(values(np::insert(x, np::slice(1, 3), {8, 9})), ElementsAre(0, 8, 1, 9, 2, 3, 4));
}

TEST(SpellingsTest, BracesNestBlocksShapesAndKinds) {
  const np::Array a = np::ones({2, 2});
  EXPECT_EQ(np::block({{a, a}, {a, a}}).shape(), np::Shape({4, 4}));
  EXPECT_EQ(np::block({{a}, {a}}).shape(), np::Shape({4, 2}));
  EXPECT_EQ(np::broadcast_shapes({{3, 1, 1}, a.shape(), 2}), np::Shape({3, 2, 2}));
  EXPECT_TRUE(np::isdtype(np::bfloat16, {"bool", "real floating"}));
  EXPECT_FALSE(np::isdtype(np::int8, np::uint8));
  EXPECT_THROW(np::isdtype(np::int8, {"integral", "whole"}), np::DTypeError);
}

TEST(SpellingsTest, FromfunctionCountsTheParametersOfItsFunction) {
  EXPECT_THAT(values(np::fromfunction([](const auto& i) { return i * i; }, 3)),
              ElementsAre(0, 1, 4));
  EXPECT_THROW(np::fromfunction([](auto i) { return i; }, {2, 2}), np::DTypeError);
}

TEST(SpellingsTest, FrombufferCopiesBytes) {
  const std::vector<float> floats = {1, 2, 3};
  EXPECT_THAT(values(np::frombuffer(std::as_bytes(std::span(floats)), np::float32, -1, 4)),
              ElementsAre(2, 3));
  EXPECT_THAT(values(np::frombuffer(floats, np::float32, 1)), ElementsAre(1));
}

TEST(FloatsTest, BFloat16HasEightBitsAndTheRangeOfFloat32) {
  const np::FloatInfo info = np::finfo(np::bfloat16);
  EXPECT_EQ(info.eps, 0x1p-7);
  EXPECT_EQ(info.max, 0x1.fep127);
  EXPECT_EQ(info.smallest_subnormal, 0x1p-133);
  const np::Array x = np::array({1, 0}, np::bfloat16);
  EXPECT_THAT(values(np::spacing(x)), ElementsAre(0x1p-7, 0x1p-133));
  EXPECT_THAT(values(np::nextafter(x, -1)), ElementsAre(1 - 0x1p-8, -0x1p-133));
}

TEST(FloatsTest, AMantissaStaysUnderOneWhenAnIntegerIsRounded) {
  const auto [mantissa, exponent] = np::frexp(np::array({4294967295U}, np::uint32));
  EXPECT_THAT(values(mantissa), ElementsAre(0.5));
  EXPECT_THAT(values(exponent), ElementsAre(33));
}

TEST(FloatsTest, NeighboursOfNumbersAreThoseOfTheDefaultFloat) {
  EXPECT_THAT(values(np::spacing(1.0)), ElementsAre(0x1p-23));
  EXPECT_THAT(values(np::nextafter({1.0}, 2)), ElementsAre(1 + 0x1p-23));
}

}  // namespace

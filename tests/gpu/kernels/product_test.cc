// Products in each of their tilings, against loops. The minimal profile has no cooperative
// matrices.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "weft/tests/gpu/kernels/on_both.h"
#include "weft/tests/support/matchers.h"
#include "weft/weft.h"

namespace np = weft;

namespace weft::testing {
namespace {

using Sizes = std::array<int64_t, 4>;  // The batch, m, k and n.

// Small integers, whose sums are exact in float32 in any order, and so are rounded only once.
Array by_loops(const Array& a, const Array& b, const Sizes& sizes) {
  const auto [batch, m, k, n] = sizes;
  const std::vector<float> left = a.to_vector<float>();
  const std::vector<float> right = b.to_vector<float>();
  std::vector<float> sums(batch * m * n);
  for (int64_t row = 0; row < batch * m; ++row) {
    for (int64_t i = 0; i < k; ++i) {
      for (int64_t j = 0; j < n; ++j)
        sums[row * n + j] += left[row * k + i] * right[(row / m * k + i) * n + j];
    }
  }
  return np::array(sums).reshape({batch, m, n}).astype(a.dtype());
}

enum class Form : uint8_t { kPlain, kTransposed, kStrided };

Array on_gpu(const Array& x, Form form) {
  const auto stored = [](const Array& y) { return moved({np::copy(y)}, Device::gpu())[0]; };
  if (form == Form::kPlain) return stored(x);
  if (form == Form::kTransposed) return np::swapaxes(stored(np::swapaxes(x, 1, 2)), 1, 2);
  return np::flip(stored(np::repeat(np::flip(x, 1), 2, 2)), 1)(ellipsis, slice(1, none, 2));
}

void expect_products(DType dtype, const std::vector<Sizes>& all_sizes) {
  using enum Form;
  for (const Sizes& sizes : all_sizes) {
    const auto [batch, m, k, n] = sizes;
    const Array a = whole_noise({batch, m, k}, dtype);
    const Array b = whole_noise({batch, k, n}, dtype);
    const Array expected = by_loops(a, b, sizes);
    for (const auto [left, right] :
         {std::pair(kPlain, kPlain), std::pair(kPlain, kTransposed), std::pair(kTransposed, kPlain),
          std::pair(kTransposed, kTransposed), std::pair(kStrided, kStrided)}) {
      EXPECT_THAT(np::matmul(on_gpu(a, left), on_gpu(b, right)).to(Device::cpu()),
                  IsArray(expected))
          << dtype << ' ' << a.shape() << " by " << b.shape() << " in forms "
          << static_cast<int>(left) << static_cast<int>(right);
    }
  }
}

TEST(ProductTest, HalfFloatsAreSummedInFloat32AndRoundedOnce) {
  for (const DType dtype : {float16, bfloat16}) {
    expect_products(dtype, {{1, 128, 64, 128},
                            {2, 137, 45, 130},
                            {33, 129, 9, 131},
                            {1, 16, 2500, 24},
                            {40, 3, 5, 4},
                            {1, 9, 0, 9}});
  }
}

TEST(ProductTest, HalfFloatsReachTheKernelAsTheyAre) {
  const Leaves in = moved({noise({64, 200}, float16), noise({200, 96}, float16)}, Device::gpu());
  reset_stats();
  np::eval(np::matmul(in[0], in[1]));
  EXPECT_EQ(stats().kernels, 1);
  EXPECT_EQ(stats().allocated_bytes, 64 * 96 * 2);
}

// Otherwise the tests above would not reach them.
TEST(ProductTest, TheSoftwareDriverHasCooperativeMatricesWhereItHasSubgroups) {
  const bool is_software = Device::gpu().description().find("llvmpipe") != std::string::npos;
  EXPECT_TRUE(!is_software ||
              capabilities().float16_matrices.has_value() == (capabilities().subgroup_size > 0));
}

TEST(ProductTest, SpecialAndTinyHalfFloatsSurvive) {
  Array a = np::ones({20, 21}, float16);
  a.at(1, 20) = inf;
  a.at(2, 0) = nan;
  a.at(3) = 0x1p-20;
  const Array b = np::full({21, 19}, 2, float16);
  Array expected = np::full({20, 19}, 42, float16);
  expected.at(1) = inf;
  expected.at(2) = nan;
  expected.at(3) = 42 * 0x1p-20;
  EXPECT_THAT(np::matmul(a.to(Device::gpu()), b.to(Device::gpu())).to(Device::cpu()),
              IsArray(expected));
}

TEST(ProductTest, GradientsOfHalfFloatsAreThoseOfTheCpu) {
  const auto slopes = [](const Leaves& in) -> Leaves {
    const auto loss = [](const Leaves& at) {
      return np::sum(np::matmul(at[0], at[1]).astype(float32));
    };
    return np::grad(loss)(in);
  };
  dispatches_of(slopes, {whole_noise({3, 20, 30}, float16), whole_noise({1, 30, 17}, float16)});
}

TEST(ProductTest, OneRowTimesALargeMatrix) {
  for (const DType dtype : {float32, bfloat16, int64}) {
    expect_products(dtype,
                    {{1, 1, 1024, 260}, {2, 1, 301, 259}, {1, 300, 1000, 1}, {1, 1, 3001, 256}});
  }
}

TEST(ProductTest, LargeTilesAndLongSums) {
  expect_products(float32, {{33, 129, 21, 131}, {1, 70, 3000, 65}, {1, 9, 1, 9}});
}

TEST(EpilogueTest, IsOneDispatchWithItsProductAndNeedsNoRoomForIt) {
  const auto layer = [](const Leaves& in) -> Leaves {
    return {np::maximum(np::matmul(in[0], in[1]) + in[2], 0).astype(float32)};
  };
  for (const DType dtype : {float32, float16}) {
    for (const auto [batch, m, k, n] :
         std::vector<Sizes>{{1, 70, 784, 66}, {1, 1, 300, 300}, {1, 300, 300, 1}, {1, 4, 9, 5}}) {
      const auto whole = [&](const Shape& shape) { return whole_noise(shape, dtype); };
      const Leaves inputs = {whole({m, k}), whole({k, n}), whole({n})};
      SCOPED_TRACE(::testing::Message() << dtype << ' ' << m << " x " << k << " x " << n);
      EXPECT_EQ(dispatches_of(layer, inputs), 1);
      const Leaves there = moved(inputs, Device::gpu());
      reset_stats();
      np::eval(layer(there));
      EXPECT_EQ(stats().kernels, 1);
      EXPECT_LE(stats().allocated_bytes, m * n * 8);
    }
  }
}

TEST(EpilogueTest, FollowsTheSumOfSpans) {
  const auto layer = [](const Leaves& in) -> Leaves {
    return {np::tanh(np::matmul(in[0], in[1]) / 50)};
  };
  EXPECT_EQ(dispatches_of(layer, {noise({20, 3000}), noise({3000, 30})}), 2);
  EXPECT_EQ(dispatches_of(layer, {noise({2, 50'000}), noise({50'000, 2})}), 2);
}

TEST(EpilogueTest, MayKeepTheProductAndSeeItInAnotherShape) {
  const auto both = [](const Leaves& in) -> Leaves {
    const Array product = np::matmul(in[0], in[1]);
    return {product, product.reshape({-1, 5, 3}) * in[2]};
  };
  EXPECT_EQ(dispatches_of(both, {noise({40, 20}), noise({20, 30}), noise({5, 1})}), 1);
}

TEST(EpilogueTest, ChecksOnlyRealElements) {
  const auto squared = [](const Leaves& in) -> Leaves { return {np::matmul(in[0], in[1]) * 1000}; };
  const Array a = noise({13, 6}, int32);
  EXPECT_EQ(dispatches_of(squared, {a, noise({6, 11}, int32)}), 3);  // Each is widened first.
  EXPECT_THROW(np::eval(np::jit(squared)(moved({a, np::full({6, 11}, 1 << 24)}, Device::gpu()))),
               ValueError);
}

}  // namespace
}  // namespace weft::testing

#include <cstdint>
#include <limits>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/array/array.h"
#include "weft/array/prim.h"
#include "weft/ops/logic/classify.h"
#include "weft/ops/manipulation/take.h"
#include "weft/ops/manipulation/where.h"
#include "weft/ops/math/arithmetic.h"
#include "weft/ops/math/trigonometric.h"
#include "weft/tests/gpu/scalar/cases.h"
#include "weft/tests/gpu/scalar/reference.h"

namespace weft::detail::gpu {
namespace {

using enum ScalarOp;
using ::testing::ElementsAre;

Array upload(const Column& column, DType dtype) {
  const Array words = array(column, uint64).astype(integer_dtype(false, dtype.itemsize()));
  return words.view(dtype).to(Device::gpu());
}

Column download(const Array& x) {
  const Array words = x.to(Device::cpu()).view(integer_dtype(false, x.dtype().itemsize()));
  return words.astype(uint64).to_vector<uint64_t>();
}

Array apply_case(const Case& c, const std::vector<Array>& x) {
  const ScopedContext int32_wraps({.precision = Precision::numpy});
  if (c.op == kCast) return x[0].astype(c.to);
  if (c.op == kBitcast) return x[0].view(c.to);
  if (c.op == kSelect) return where(x[0], x[1], x[2]);
  if (c.op == kThreefry) return prim::threefry(x[0], x[1]);
  return x.size() == 1 ? prim::map(c.op, x[0]) : prim::map(c.op, x[0], x[1]);
}

std::vector<ScalarOp> ops_with_cases() {
  std::vector<ScalarOp> ops;
  for (const ScalarOpInfo& row : kBackendOps) {
    if (!cases_of(row.op).empty()) ops.push_back(row.op);
  }
  return ops;
}

using DeviceOpTest = ::testing::TestWithParam<ScalarOp>;

TEST_P(DeviceOpTest, IsRightForEveryDType) {
  const bool has_float64 = prim::widest_float(Device::gpu()) == float64;
  for (const Case& c : cases_of(GetParam())) {
    if (!has_float64 && (c.from == float64 || c.to == float64)) continue;
    const std::vector<Column> operands = operands_for(c, c.to.itemsize() < 4 ? 1000 : 10'000);
    std::vector<Array> arrays;
    arrays.reserve(operands.size());
    for (int i = 0; i < info(c.op).arity; ++i) {
      arrays.push_back(upload(operands[i], c.operand_dtype(i)));
    }
    const Array result = apply_case(c, arrays);
    ASSERT_EQ(result.device(), Device::gpu());
    ASSERT_EQ(result.dtype(), c.to);
    expect_right(c, operands, download(result), /*may_flush=*/true);
  }
}

// The casts are fused into the kernel, so the driver's compiler knows that the values are narrow.
TEST_P(DeviceOpTest, IsRightForWidenedIntegers) {
  const bool has_float64 = prim::widest_float(Device::gpu()) == float64;
  for (const Case& c : cases_of(GetParam())) {
    if (!is_integer(c.from) || c.from.itemsize() != 8 || (!has_float64 && c.to == float64))
      continue;
    const DType narrow = integer_dtype(detail::is_signed(c.from), 4);
    std::vector<Column> operands = operands_for(c, 200);
    std::vector<Array> arrays;
    for (int i = 0; i < info(c.op).arity; ++i) {
      const bool widens = c.operand_dtype(i) == c.from && !(c.op == kPower && i == 1);
      const DType stored = widens ? narrow : c.operand_dtype(i);
      if (widens) operands[i] = download(array(operands[i], uint64).astype(narrow).astype(c.from));
      arrays.push_back(upload(operands[i], stored).astype(c.operand_dtype(i)));
    }
    expect_right(c, operands, download(apply_case(c, arrays)), /*may_flush=*/true);
  }
}

INSTANTIATE_TEST_SUITE_P(, DeviceOpTest, ::testing::ValuesIn(ops_with_cases()),
                         [](const auto& test) { return detail::info(test.param).name; });

// The known answers of Random123.
TEST(DeviceScalarTest, ThreefryGivesThePublishedWords) {
  const Array keys = upload({0, ~uint64_t{0}, 0x03707344'13198a2e}, uint64);
  const Array counters = upload({0, ~uint64_t{0}, 0x85a308d3'243f6a88}, uint64);
  EXPECT_THAT(download(prim::threefry(keys, counters)),
              ElementsAre(0x99ba4efe'6b200159, 0xbb002be7'1cb996fc, 0x483df7a0'c4923a9c));
}

TEST(DeviceScalarTest, WidenedIntegersKeepTheirSigns) {
  const auto widened = [] { return array({-100, -7, 7}, int32).to(Device::gpu()).astype(int64); };
  const Array three = array(3, int64).to(Device::gpu());
  EXPECT_THAT(abs(widened()).to_vector<int64_t>(), ElementsAre(100, 7, 7));
  EXPECT_THAT(floor_divide(widened(), three).to_vector<int64_t>(), ElementsAre(-34, -3, 2));
  EXPECT_THAT((widened() % three).to_vector<int64_t>(), ElementsAre(2, 2, 1));
  EXPECT_THAT(take(array({10, 20, 30}).to(Device::gpu()), widened(), none, "wrap").to_vector<int>(),
              ElementsAre(30, 30, 20));
}

TEST(DeviceScalarTest, ATestForNanSurvivesTheShaderCompiler) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const Array x = array({kNan, 2.0f, kInfinity, kNan}, float32).to(Device::gpu());
  EXPECT_THAT(where(isnan(x), -1, x).to_vector<float>(), ElementsAre(-1, 2, kInfinity, -1));
}

TEST(DeviceScalarTest, TanhSaturatesAtExactlyOne) {
  const Array x = array({-500.0, -90.0, 0.0, 50.0, 90.0, 1e30}, float32).to(Device::gpu());
  EXPECT_THAT(tanh(x).to_vector<float>(), ElementsAre(-1, -1, 0, 1, 1, 1));
}

}  // namespace
}  // namespace weft::detail::gpu

// One `jit` function on the CPU and on the context's device, in turn.

#include <gtest/gtest.h>

#include "weft/array/array.h"
#include "weft/graph/jit.h"

namespace weft {
namespace {

TEST(PlanKeyTest, HoldsTheDeviceOfEachArgument) {
  const auto next = jit([](const Array& x) { return x + 1; });
  const Array x = ones(2);
  for (const Device device : {Device::cpu(), x.device(), Device::cpu()}) {
    const Array y = next(x.to(device));
    EXPECT_EQ(y.device(), device);
    EXPECT_EQ(y.item<float>(1), 2);
  }
}

TEST(PlanKeyTest, HoldsTheDeviceOfTheContext) {
  const auto make = jit([] { return ones(2); });
  for (const Device device : {Device::cpu(), ones(1).device(), Device::cpu()}) {
    const ScopedContext scope({.device = device});
    EXPECT_EQ(make().device(), device);
  }
}

}  // namespace
}  // namespace weft

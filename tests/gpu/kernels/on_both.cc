#include "weft/tests/gpu/kernels/on_both.h"

#include <gtest/gtest.h>

#include "weft/gpu/backend.h"
#include "weft/graph/jit.h"
#include "weft/ops/generation/random.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

int64_t run_and_check(const Function& function, const Leaves& inputs, const Leaves& expected,
                      double tolerance) {
  const ScopedContext scope({.device = Device::gpu()});
  const int64_t before = stats().kernels;
  const Leaves results = function(inputs);
  eval(results);
  const int64_t dispatches = stats().kernels - before;
  for (size_t i = 0; i < expected.size(); ++i) {
    EXPECT_EQ(results[i].device(), Device::gpu());
    EXPECT_THAT(results[i].to(Device::cpu()), IsCloseTo(expected[i], tolerance)) << "result " << i;
  }
  return dispatches;
}

}  // namespace

const detail::gpu::Capabilities& capabilities() {
  return static_cast<detail::gpu::GpuBackend&>(backend_of(Device::gpu())).runtime().capabilities();
}

Array noise(const Shape& shape, DType dtype) {
  static auto& numbers = *new random::Generator(1);
  Array made = (numbers.normal(shape) * (detail::is_float(dtype) ? 1 : 3)).astype(dtype);
  eval(made);
  return made;
}

Array whole_noise(const Shape& shape, DType dtype) { return noise(shape, int8).astype(dtype); }

Leaves moved(const Leaves& arrays, Device device) {
  Leaves there;
  for (const Array& array : arrays) there.push_back(array.to(device));
  eval(there);
  return there;
}

int64_t dispatches_of(const Function& function, const Leaves& inputs, double tolerance) {
  const Leaves expected = moved(function(inputs), Device::cpu());
  run_and_check(function, moved(inputs, Device::gpu()), expected, tolerance);
  const auto planned = jit(function);
  int64_t dispatches = 0;
  std::vector<Leaves> kept;  // So that each call has its arrays in other places.
  for (int call = 0; call < 3; ++call) {
    SCOPED_TRACE(::testing::Message() << "call " << call << " under jit");
    kept.push_back(moved(inputs, Device::gpu()));
    dispatches = run_and_check(planned, kept.back(), expected, tolerance);
  }
  return dispatches;
}

int64_t plain_dispatches_of(const Function& function, const Leaves& inputs) {
  const Leaves expected = moved(function(inputs), Device::cpu());
  return run_and_check(function, moved(inputs, Device::gpu()), expected, 1e-5);
}

}  // namespace weft::testing

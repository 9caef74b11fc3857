// Linking this runs a program's tests with the GPU as the context's device.

#include <gtest/gtest.h>

#include "weft/array/context.h"

namespace weft::testing {
namespace {

class OnGpu : public ::testing::Environment {
  void SetUp() override { set_context({.device = Device::gpu()}); }
};

const auto* const registered = ::testing::AddGlobalTestEnvironment(new OnGpu);

}  // namespace
}  // namespace weft::testing

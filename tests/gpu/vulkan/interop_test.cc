#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "weft/examples/galaxies/gpu.h"
#include "weft/gpu/vulkan/vulkan.h"
#include "weft/ops/math/reduce.h"
#include "weft/tests/support/matchers.h"

namespace weft::vulkan {
namespace {

using examples::Buffer;
using examples::Gpu;
using ::testing::ElementsAre;
using testing::IsArray;
using Usage = vk::BufferUsageFlagBits;

template <class E>
auto Fails(const std::string& text) {
  return ::testing::ThrowsMessage<E>(::testing::HasSubstr(text));
}

template <class T>
std::span<T> contents(const Buffer& buffer, size_t count, size_t offset = 0) {
  return {reinterpret_cast<T*>(buffer.mapped + offset), count};
}

Array fetch(const Array& a) { return a.to(Device::cpu()); }

// An application with timeline semaphores and no other feature.
class InteropTest : public ::testing::Test {
 protected:
  // 0, 1, 2, ... as int32.
  Buffer counting(int count, vk::BufferUsageFlags usage = Usage::eStorageBuffer) {
    Buffer buffer = gpu_.make_buffer(count * sizeof(int), usage, Gpu::kOnHost);
    for (int i = 0; i < count; ++i) contents<int>(buffer, count)[i] = i;
    return buffer;
  }

  // What the application's own work finds in the buffer.
  std::vector<int> read(const Export& shared) {
    const Buffer copy = gpu_.make_buffer(shared.size, Usage::eTransferDst, Gpu::kOnHost);
    gpu_.run(shared.signal, [&](const vk::raii::CommandBuffer& commands) {
      commands.copyBuffer(shared.buffer, *copy.handle,
                          vk::BufferCopy{shared.offset, 0, shared.size});
    });
    const std::span values = contents<int>(copy, shared.size / sizeof(int));
    return {values.begin(), values.end()};
  }

  vk::Result wait(const Signal& signal, uint64_t nanoseconds = UINT64_MAX) {
    const vk::Semaphore semaphore = signal.semaphore;
    return gpu_.device().waitSemaphores(
        {.semaphoreCount = 1, .pSemaphores = &semaphore, .pValues = &signal.value}, nanoseconds);
  }

  void expect_reached(const Signal& signal) { EXPECT_EQ(wait(signal), vk::Result::eSuccess); }

  vk::PhysicalDeviceTimelineSemaphoreFeatures timeline_{.timelineSemaphore = true};
  const vk::PhysicalDeviceFeatures2 features_{.pNext = &timeline_};
  Gpu gpu_{features_};
  const examples::Adoption adoption_{gpu_};
  const Device device_ = adoption_.device;
};

TEST_F(InteropTest, WrapsAStorageBufferAtAnyElement) {
  const Buffer buffer = counting(200);
  for (const int first : {0, 1, 3, 64, 67, 194}) {
    const Array x = wrap(device_, {.buffer = *buffer.handle, .offset = first * 4u}, {2, 3}, int32);
    const Array expected = arange(first, first + 6).reshape({2, 3});
    EXPECT_THAT(fetch(x), IsArray(expected));
    EXPECT_THAT(fetch(x(1)), IsArray(expected(1)));
    EXPECT_THAT(fetch(x.T() * 2), IsArray(expected.T() * 2));
  }
  const Array bytes = wrap(device_, {.buffer = *buffer.handle, .offset = 7}, {6}, uint8);
  EXPECT_THAT(bytes.to_vector<int>(), ElementsAre(0, 2, 0, 0, 0, 3));
  EXPECT_THAT((bytes + 1).to_vector<int>(), ElementsAre(1, 3, 1, 1, 1, 4));
}

TEST_F(InteropTest, KernelTakesMoreWrappedArraysThanBindings) {
  const Buffer buffer = counting(16);
  Array total = zeros(2, int32).to(device_);
  for (uint64_t i = 0; i < 7; ++i) {
    total = total + wrap(device_, {.buffer = *buffer.handle, .offset = i * 4}, {2}, int32);
  }
  EXPECT_THAT(fetch(total), IsArray(array({21, 28})));
}

TEST_F(InteropTest, WriteToAWrappedArrayLeavesTheBuffer) {
  const Buffer buffer = counting(3);
  Array x = wrap(device_, {.buffer = *buffer.handle}, {3}, int32);
  x.at(0) = 9;
  Array y = wrap(device_, {.buffer = *buffer.handle}, {3}, int32);
  y += 1;
  EXPECT_THAT(fetch(x + y), IsArray(array({10, 3, 5})));
  EXPECT_THAT(contents<int>(buffer, 3), ElementsAre(0, 1, 2));
}

TEST_F(InteropTest, WorkWaitsForTheApplicationsSemaphore) {
  const Buffer buffer = counting(2);
  const vk::SemaphoreTypeCreateInfo type{.semaphoreType = vk::SemaphoreType::eTimeline};
  const vk::raii::Semaphore ready = gpu_.device().createSemaphore({.pNext = &type});
  const Export out =
      share(wrap(device_, {.buffer = *buffer.handle, .wait = {*ready, 5}}, {2}, uint32) * 2);
  EXPECT_EQ(wait(out.signal, 20'000'000), vk::Result::eTimeout);
  contents<int>(buffer, 2)[0] = 50;
  gpu_.device().signalSemaphore({.semaphore = *ready, .value = 5});
  EXPECT_THAT(read(out), ElementsAre(100, 2));
}

TEST_F(InteropTest, CopyToWritesOnlyItsBytes) {
  const Buffer buffer = gpu_.make_buffer(8, Usage::eTransferDst, Gpu::kOnHost);
  std::memset(buffer.mapped, 9, 8);
  const Array reversed = array({1, 2, 3}).astype(uint8).to(device_)(slice(none, none, -1));
  expect_reached(copy_to(reversed, {.buffer = *buffer.handle, .offset = 3}));
  EXPECT_THAT(contents<uint8_t>(buffer, 8), ElementsAre(9, 9, 9, 3, 2, 1, 9, 9));
}

TEST_F(InteropTest, AResultIsAsAtItsCallThoughTheBufferIsOverwritten) {
  const Buffer buffer = counting(3, Usage::eStorageBuffer | Usage::eTransferDst);
  const BufferPlace place = {.buffer = *buffer.handle};
  const Array x = wrap(device_, place, {3}, int32);
  const Array doubled = x * 2;
  const Array copied = array(x);
  expect_reached(copy_to(x + 10, place));
  EXPECT_THAT(fetch(doubled), IsArray(array({0, 2, 4})));
  EXPECT_THAT(fetch(copied), IsArray(array({0, 1, 2})));
}

TEST_F(InteropTest, BufferIsSteppedInPlaceWithoutTransfers) {
  const Buffer buffer = counting(4, Usage::eStorageBuffer | Usage::eTransferDst);
  const BufferPlace place = {.buffer = *buffer.handle};
  const int64_t transfers = stats().transfers;
  for (int step = 0; step < 30; ++step) copy_to(wrap(device_, place, {4}, int32) + 1, place);
  expect_reached(copy_to(wrap(device_, place, {3}, int32), {.buffer = place.buffer, .offset = 4}));
  EXPECT_THAT(contents<int>(buffer, 4), ElementsAre(30, 30, 31, 32));
  EXPECT_EQ(stats().transfers, transfers);
}

TEST_F(InteropTest, ExportOutlastsWritesAndItsArray) {
  Array x = arange(3).to(device_) * 2;
  const Export out = share(x);
  x.at(0) = 7;
  x += 1;
  EXPECT_THAT(fetch(x), IsArray(array({8, 3, 5})));
  x = Array();
  EXPECT_THAT(fetch(arange(3).to(device_) - 1), IsArray(array({-1, 0, 1})));
  EXPECT_THAT(read(out), ElementsAre(0, 2, 4));
}

TEST_F(InteropTest, SharesViewsScalarsAndEmptyArrays) {
  const Array x = arange(6).reshape({2, 3}).to(device_);
  EXPECT_THAT(read(share(x.T())), ElementsAre(0, 3, 1, 4, 2, 5));
  const Export row = share(x(1));
  EXPECT_EQ(row.offset % 16, 0);
  EXPECT_THAT(read(row), ElementsAre(3, 4, 5));
  const ScopedContext on_device({.device = device_});
  EXPECT_THAT(read(share(array(7))), ElementsAre(7));
  const Export empty = share(zeros({0, 3}));
  EXPECT_EQ(empty.size, 0);
  expect_reached(empty.signal);
}

TEST_F(InteropTest, BadIndexIsThrownBeforeTheApplicationSeesIt) {
  const Buffer buffer = counting(2, Usage::eTransferDst);
  const Array x = array({5, 6}).to(device_);
  const Array index = array({0, 2}).to(device_);
  EXPECT_THROW(share(x(index) + 1), IndexError);
  EXPECT_THROW(share(array({INT32_MAX}).to(device_) + 1), ValueError);
  EXPECT_THROW(copy_to(x(index), {.buffer = *buffer.handle}), IndexError);
  EXPECT_THAT(read(share(x(index / 2 > 0))), ElementsAre(6));
  EXPECT_THAT(contents<int>(buffer, 2), ElementsAre(0, 1));
}

TEST_F(InteropTest, ApplicationUsesTheQueueFromAnotherThread) {
  const std::jthread application([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) gpu_.run({}, [](const vk::raii::CommandBuffer&) {});
  });
  const Array x = array({1}).to(device_);
  for (int i = 0; i < 100; ++i) EXPECT_EQ((x + i).item<int>(), 1 + i);
}

TEST_F(InteropTest, ReleasedDeviceRefusesEveryUse) {
  const Array x = arange(3).to(device_);
  const Export out = share(x + 1);
  release(device_);
  EXPECT_THAT([&] { return x.to_vector<int>(); }, Fails<DeviceError>("was released"));
  EXPECT_THAT([&] { return share(x); }, Fails<DeviceError>("was released"));
  const examples::Adoption again(gpu_);
  EXPECT_THAT(fetch(arange(2).to(again.device) + 1), IsArray(array({1, 2})));
}

TEST_F(InteropTest, BadBuffersAreRefused) {
  const Buffer buffer = counting(4, Usage::eStorageBuffer | Usage::eTransferDst);
  const BufferPlace place = {.buffer = *buffer.handle};
  const auto wrapping = [&](BufferPlace where, const Shape& shape, DType dtype = int32) {
    return [=, this] { return wrap(device_, where, shape, dtype); };
  };
  EXPECT_THAT(wrapping({}, {4}), Fails<ValueError>("vulkan::wrap: the buffer is null"));
  EXPECT_THAT(wrapping({place.buffer, 2}, {1}), Fails<ValueError>("not a multiple of 4"));
  EXPECT_THAT(wrapping({place.buffer, ~uint64_t{3}}, {1}), Fails<ValueError>("do not fit"));
  EXPECT_THAT(wrapping(place, {1 << 20}), Fails<ValueError>("do not fit"));
  EXPECT_THAT(wrapping(place, {int64_t{1} << 40}), Fails<ValueError>("past the limit"));
  EXPECT_THAT(wrapping(place, {-1}), Fails<Error>("negative"));
  EXPECT_THAT(wrapping(place, {2}, float64), Fails<DTypeError>("has no float64"));
  EXPECT_THAT([&] { copy_to(zeros(1 << 20).to(device_), place); }, Fails<ValueError>("do not fit"));
  EXPECT_THAT([&] { copy_to(zeros(1), place); }, Fails<DeviceError>("vulkan::adopt"));
  EXPECT_THAT([&] { wrap(Device::gpu(), place, {1}, int32); }, Fails<DeviceError>("vulkan::adopt"));
  EXPECT_THAT([] { release(Device::gpu()); }, Fails<DeviceError>("vulkan::adopt"));
}

TEST_F(InteropTest, BadDevicesAreRefused) {
  const auto adopting = [&](void (*change)(AdoptOptions&)) {
    AdoptOptions options = gpu_.description();
    change(options);
    return [=] { return adopt(options); };
  };
  EXPECT_THAT(adopting([](auto& o) { o.queue = nullptr; }), Fails<ValueError>("queue is null"));
  EXPECT_THAT(adopting([](auto& o) { o.queue_family = 99; }), Fails<ValueError>("family 99"));
  EXPECT_THAT(adopting([](auto& o) { o.api_version = VK_API_VERSION_1_1; }),
              Fails<ValueError>("needs Vulkan 1.2"));
}

TEST(AdoptTest, DeviceWithNoFeatureComputesButCannotSignal) {
  const vk::PhysicalDeviceFeatures2 nothing;
  std::optional<Array> survivor;  // Outlives the device.
  Gpu gpu(nothing);
  const examples::Adoption adoption(gpu);
  survivor = array({int64_t{1} << 40}).astype(int64).to(adoption.device) * 3;
  EXPECT_EQ(survivor->item<int64_t>(), int64_t{3} << 40);
  EXPECT_THAT([&] { return share(*survivor); }, Fails<DeviceError>("timelineSemaphore"));
}

TEST(AdoptTest, DeviceWithTheVulkanMemoryModelNeedsNoDeviceScope) {
  vk::PhysicalDeviceVulkanMemoryModelFeatures model{.vulkanMemoryModel = true};
  const vk::PhysicalDeviceFeatures2 features{.pNext = &model};
  Gpu gpu(features);
  const examples::Adoption adoption(gpu);
  const Array indices = (arange(30'000) % 3).to(adoption.device);
  Array counts = zeros(3, uint32).to(adoption.device);
  counts.at(indices).add(1);  // By atomics, as the check of the indices is.
  EXPECT_THAT(counts.to_vector<int>(), ElementsAre(10'000, 10'000, 10'000));
  EXPECT_EQ(sum(indices).item<int>(), 30'000);  // Through shared memory.
}

}  // namespace
}  // namespace weft::vulkan

#include "weft/tests/gpu/vulkan/shim.h"

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <iostream>
#include <optional>
#include <string_view>

#include "weft/tests/support/matchers.h"

namespace weft::testing {

// The linker sends weft's calls of `open_loader` to the second of these.
PFN_vkGetInstanceProcAddr open_real_loader() asm("__real_" OPEN_LOADER);
PFN_vkGetInstanceProcAddr open_shim() asm("__wrap_" OPEN_LOADER);

namespace {

// Gives a function that calls `hook` with the real one and the arguments.
template <class Function, class Hook>
PFN_vkVoidFunction intercept(PFN_vkVoidFunction found, Hook) {
  static std::atomic<Function> real;
  real = reinterpret_cast<Function>(found);
  const Function stand_in = [](auto... arguments) {
    if (shim.forbidden) std::abort();
    return Hook()(real.load(), arguments...);
  };
  return reinterpret_cast<PFN_vkVoidFunction>(stand_in);
}

template <std::atomic<int> Shim::* kCounter, int kStep>
constexpr auto kCount = [](auto real, auto... arguments) {
  shim.*kCounter += kStep;
  return real(arguments...);
};

constexpr auto kMakeBuffer = [](auto real, auto... arguments) {
  ++shim.new_buffers;
  return kCount<&Shim::buffers, 1>(real, arguments...);
};

// The work does end first, so that validation sees nothing destroyed while it is in use.
constexpr auto kReport = [](auto real, auto... arguments) {
  const VkResult result = real(arguments...);
  return shim.lost ? VK_ERROR_DEVICE_LOST : result;
};

constexpr auto kWait = [](auto real, auto... arguments) {
  ++shim.waits;
  shim.busy = false;
  return kReport(real, arguments...);
};

constexpr auto kAsk = [](auto real, auto... arguments) {
  ++shim.polls;
  return shim.busy ? VK_NOT_READY : kReport(real, arguments...);
};

constexpr auto kSubmit = [](auto real, auto... arguments) {
  ++shim.submissions;
  return shim.lost ? VK_ERROR_DEVICE_LOST : real(arguments...);
};

constexpr auto kAllocate = [](auto real, VkDevice device, auto* info, auto... rest) {
  return info->allocationSize > shim.largest_allocation ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                                        : real(device, info, rest...);
};

constexpr auto kDescribe = [](auto real, VkPhysicalDevice card, auto* properties) {
  real(card, properties);
  if (shim.api_version != 0) properties->apiVersion = shim.api_version;
  if (shim.is_discrete) properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
};

constexpr auto kLoadCache = [](auto real, VkDevice device, auto* info, auto... rest) {
  shim.loaded_cache_bytes = info->initialDataSize;
  return real(device, info, rest...);
};

constexpr auto kSaveCache = [](auto real, VkDevice device, auto cache, size_t* bytes, void* data) {
  const VkResult result = real(device, cache, bytes, data);
  *bytes += shim.cache_padding;
  return result;
};

PFN_vkVoidFunction substitute(std::string_view name, PFN_vkVoidFunction found);

constexpr auto kLookUp = [](auto real, auto owner, const char* name) {
  return substitute(name, real(owner, name));
};

PFN_vkVoidFunction substitute(std::string_view name, PFN_vkVoidFunction found) {
  if (found == nullptr) return nullptr;
#define WEFT_INTERCEPT(function, ...) \
  if (name == #function) return intercept<PFN_##function>(found, __VA_ARGS__)
  WEFT_INTERCEPT(vkGetInstanceProcAddr, kLookUp);
  WEFT_INTERCEPT(vkGetDeviceProcAddr, kLookUp);
  WEFT_INTERCEPT(vkCreateDevice, kCount<&Shim::devices, 1>);
  WEFT_INTERCEPT(vkDestroyDevice, kCount<&Shim::devices, -1>);
  WEFT_INTERCEPT(vkCreateBuffer, kMakeBuffer);
  WEFT_INTERCEPT(vkUpdateDescriptorSets, kCount<&Shim::descriptor_updates, 1>);
  WEFT_INTERCEPT(vkCmdDispatch, kCount<&Shim::dispatches, 1>);
  WEFT_INTERCEPT(vkCmdExecuteCommands, kCount<&Shim::replays, 1>);
  WEFT_INTERCEPT(vkDestroyBuffer, kCount<&Shim::buffers, -1>);
  WEFT_INTERCEPT(vkCmdPipelineBarrier, kCount<&Shim::barriers, 1>);
  WEFT_INTERCEPT(vkWaitForFences, kWait);
  WEFT_INTERCEPT(vkGetFenceStatus, kAsk);
  WEFT_INTERCEPT(vkQueueSubmit, kSubmit);
  WEFT_INTERCEPT(vkAllocateMemory, kAllocate);
  WEFT_INTERCEPT(vkGetPhysicalDeviceProperties, kDescribe);
  WEFT_INTERCEPT(vkCreatePipelineCache, kLoadCache);
  WEFT_INTERCEPT(vkGetPipelineCacheData, kSaveCache);
#undef WEFT_INTERCEPT
  return found;
}

// A death test shows none of its own failures.
[[noreturn]] void run_and_exit(const std::function<void()>& body) {
  using Reporter = ::testing::ScopedFakeTestPartResultReporter;
  ::testing::TestPartResultArray failures;
  {
    const Reporter reporter(Reporter::INTERCEPT_ALL_THREADS, &failures);
    body();
  }
  for (int i = 0; i < failures.size(); ++i) std::cerr << failures.GetTestPartResult(i);
  std::exit(failures.size() > 0 ? 1 : 0);
}

}  // namespace

PFN_vkGetInstanceProcAddr open_shim() {
  const auto real = reinterpret_cast<PFN_vkVoidFunction>(open_real_loader());
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(substitute("vkGetInstanceProcAddr", real));
}

void in_new_process(const std::map<std::string, std::string>& environment,
                    const std::function<void()>& body) {
  std::map<std::string, std::optional<std::string>> before;
  for (const auto& [name, value] : environment) {
    const char* old = std::getenv(name.c_str());
    before[name] = old != nullptr ? std::optional<std::string>(old) : std::nullopt;
    setenv(name.c_str(), value.c_str(), 1);
  }
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run_and_exit(body), ::testing::ExitedWithCode(0), "");
  for (const auto& [name, old] : before) {
    old ? setenv(name.c_str(), old->c_str(), 1) : unsetenv(name.c_str());
  }
}

Array numbers_on(Device device) { return array({1, 2, 3}).to(device); }

void expect_computes(Device device) {
  EXPECT_THAT((numbers_on(device) * 2).to(Device::cpu()), IsArray(array({2, 4, 6})));
}

}  // namespace weft::testing

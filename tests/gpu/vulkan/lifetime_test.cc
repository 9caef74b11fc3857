#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <latch>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "weft/array/array.h"
#include "weft/gpu/backend.h"
#include "weft/gpu/runtime/device_buffer.h"
#include "weft/gpu/runtime/driver.h"
#include "weft/gpu/vulkan/cache_file.h"
#include "weft/tests/gpu/vulkan/shim.h"
#include "weft/tests/support/matchers.h"

namespace weft::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using ::testing::Value;

auto FailsWith(const std::string& text) { return ThrowsMessage<DeviceError>(HasSubstr(text)); }

void expect_no_gpu(const std::string& reason) {
  EXPECT_EQ(devices(), std::vector{Device::cpu()});
  EXPECT_THAT(Device::gpu, FailsWith(reason));
  expect_computes(Device::cpu());
}

// An empty folder that is the same in the processes of `in_new_process`.
class FolderTest : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder_); }

  const fs::path folder_ = fs::path(::testing::TempDir()) /
                           ::testing::UnitTest::GetInstance()->current_test_info()->name();
};

using ListingTest = FolderTest;

TEST_F(ListingTest, WithoutALoaderTheCpuWorks) {
  // The search for a library ends at the first file of its name.
  fs::create_directories(folder_);
  std::ofstream(folder_ / "libvulkan.so.1") << "not a library";
  const char* const rest = std::getenv("LD_LIBRARY_PATH");
  const std::string path = folder_.string() + ":" + (rest != nullptr ? rest : "");
  in_new_process({{"LD_PRELOAD", ""}, {"LD_LIBRARY_PATH", path}},
                 [] { expect_no_gpu("the Vulkan loader is missing"); });
}

TEST_F(ListingTest, WithoutADriverTheCpuWorks) {
  in_new_process({{"VK_DRIVER_FILES", folder_}},
                 [] { expect_no_gpu("a Vulkan driver is missing"); });
}

TEST_F(ListingTest, OldCardIsNamed) {
  in_new_process({}, [] {
    shim.api_version = VK_API_VERSION_1_1;
    expect_no_gpu("Vulkan 1.2 is missing: ");
    expect_no_gpu(" has only 1.1");
  });
}

TEST_F(ListingTest, CardWithVulkan12Computes) {
  in_new_process({}, [] {
    shim.api_version = VK_API_VERSION_1_2;
    expect_computes(Device::gpu());
  });
}

TEST_F(ListingTest, GivesTheSameDevicesAndOpensNone) {
  in_new_process({}, [] {
    const std::vector<Device> first = devices();
    EXPECT_EQ(devices(), first);
    EXPECT_EQ(Device::gpu().name(), "Vulkan");
    EXPECT_EQ(shim.devices, 0);
  });
}

TEST_F(ListingTest, VariablePicksByIndexOrName) {
  in_new_process({}, [] {
    const Device last = devices().back();
    for (const std::string& choice :
         {std::to_string(devices().size() - 2), std::string(last.description().substr(1))}) {
      setenv("WEFT_DEVICE", choice.c_str(), 1);
      EXPECT_EQ(Device::gpu(), last);
    }
    for (const char* choice : {"99", "no such card"}) {
      setenv("WEFT_DEVICE", choice, 1);
      EXPECT_THAT(Device::gpu, FailsWith(std::string(last.description())));
    }
  });
}

TEST_F(ListingTest, MinimalProfileHasNothingOptional) {
  in_new_process({{"WEFT_GPU_PROFILE", "minimal"}}, [] {
    const auto& capabilities =
        static_cast<detail::gpu::GpuBackend&>(backend_of(Device::gpu())).runtime().capabilities();
    EXPECT_EQ(capabilities.bindings, 4);
    EXPECT_EQ(capabilities.subgroup_size, 0);
    EXPECT_FALSE(capabilities.int64 || capabilities.float64);
  });
  in_new_process({{"WEFT_GPU_PROFILE", "tiny"}}, [] { expect_no_gpu("\"tiny\" is no profile"); });
}

class PipelineCacheTest : public FolderTest {
 protected:
  // A run of a program, which should start with a cache or without.
  void run(bool cached, const std::function<void()>& before = [] {}) {
    in_new_process({{"WEFT_CACHE", folder_}}, [&] {
      before();
      expect_computes(Device::gpu());
      EXPECT_EQ(shim.loaded_cache_bytes > 0, cached);
    });
  }

  std::vector<fs::path> files() const {
    return {fs::directory_iterator(folder_ / "pipelines"), fs::directory_iterator()};
  }

  void flip_byte(int64_t place, std::ios::seekdir from) const {
    std::fstream file(files().at(0), std::ios::in | std::ios::out | std::ios::binary);
    const int byte = file.seekg(place, from).get();
    file.seekp(place, from).put(static_cast<char>(~byte));
  }
};

TEST_F(PipelineCacheTest, NextRunStartsFromIt) {
  run(false);
  run(true);
  EXPECT_EQ(files().size(), 1);
}

TEST_F(PipelineCacheTest, DamagedFileIsIgnoredAndReplaced) {
  run(false);
  run(false, [&] { flip_byte(-1, std::ios::end); });
  run(false, [&] { flip_byte(0, std::ios::beg); });
  run(false, [&] { fs::resize_file(files().at(0), fs::file_size(files().at(0)) - 1); });
  run(false, [&] { fs::resize_file(files().at(0), 0); });
  run(true);
}

TEST_F(PipelineCacheTest, StartsAfreshOnceItIsTooLarge) {
  run(false);
  run(true, [] { shim.cache_padding = detail::gpu::vulkan::CacheFile::kMostBytes; });
  run(false);
}

TEST_F(PipelineCacheTest, FolderThatCannotBeMadeIsNoError) {
  run(false, [&] { std::ofstream(folder_) << "a file"; });
  run(false);
}

TEST_F(PipelineCacheTest, LiesInTheUsersCacheFolder) {
  const auto compute = [] { expect_computes(Device::gpu()); };
  in_new_process({{"WEFT_CACHE", ""}, {"XDG_CACHE_HOME", folder_}}, compute);
  in_new_process({{"WEFT_CACHE", ""}, {"XDG_CACHE_HOME", ""}, {"HOME", folder_}}, compute);
  EXPECT_FALSE(fs::is_empty(folder_ / "weft/pipelines"));
  EXPECT_FALSE(fs::is_empty(folder_ / ".cache/weft/pipelines"));
}

TEST(LostDeviceTest, EveryUseThrowsAndANewDeviceWorks) {
  in_new_process({}, [] {
    const Device lost = Device::gpu();
    const Array computed = numbers_on(lost);
    const Array pending = computed + 1;
    expect_computes(lost);
    shim.lost = true;
    const auto expect_lost = [&] {
      EXPECT_THAT([&] { return computed.to_vector<int>(); }, FailsWith("was lost"));
      EXPECT_THAT([&] { return pending.to_vector<int>(); }, FailsWith("was lost"));
      EXPECT_THAT([&] { expect_computes(lost); }, FailsWith("was lost"));
    };
    expect_lost();
    expect_computes(Device::cpu());

    shim.lost = false;
    EXPECT_NE(Device::gpu(), lost);
    EXPECT_EQ(shim.devices, 0);
    EXPECT_EQ(shim.buffers, 0);
    expect_computes(Device::gpu());
    expect_lost();
  });
}

TEST(LostDeviceTest, EveryBusyThreadGetsAnErrorAndNoWrongResult) {
  in_new_process({}, [] {
    const Device device = Device::gpu();
    std::latch busy(4);
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        expect_computes(device);
        busy.count_down();
        const auto forever = [&] {
          while (true) expect_computes(device);
        };
        EXPECT_THAT(forever, FailsWith("was lost"));
        EXPECT_NE(Device::gpu(), device);
      });
    }
    busy.wait();
    shim.lost = true;
  });
}

TEST(OutOfMemoryTest, IsAMemoryErrorThatLosesNothing) {
  in_new_process({}, [] {
    const Device device = Device::gpu();
    const Array kept = numbers_on(device);
    const Array large =
        arange(10'000, int32).to(device) + arange(3'000).reshape({-1, 1}).to(device);
    shim.largest_allocation = 0;
    EXPECT_THAT([&] { return large.to_vector<int>(); },
                ThrowsMessage<MemoryError>(::testing::AllOf(HasSubstr("120000000 bytes"),
                                                            HasSubstr(device.description()))));
    shim.largest_allocation = UINT64_MAX;
    EXPECT_THAT(kept.to(Device::cpu()), IsArray(array({1, 2, 3})));
    EXPECT_EQ(large.to_vector<int>().back(), 9'999 + 2'999);
  });
}

TEST(OutOfMemoryTest, StagingTakesWhatThePoolHeld) {
  in_new_process({}, [] {
    const Device device = Device::gpu();
    const Array host = detail::contiguous(arange(1 << 18, int32));
    const Array there = detail::contiguous(host.to(device));
    expect_computes(device);
    shim.largest_allocation = 0;
    auto& runtime = static_cast<detail::gpu::GpuBackend&>(backend_of(device)).runtime();
    std::vector<detail::BufferRef> filling;
    const auto fill = [&] {
      while (true) filling.push_back(runtime.allocate(1 << 20));
    };
    EXPECT_THROW(fill(), MemoryError);
    // Where there is one kind of memory, that has filled the blocks that staging is cut from too.
    std::vector<std::shared_ptr<detail::gpu::Readback>> staged;
    const auto fill_staging = [&] {
      const detail::gpu::Range& range = detail::gpu::on_device(*filling.at(0)).range();
      while (true) staged.push_back(runtime.driver().read_later(range));
    };
    EXPECT_THROW(fill_staging(), MemoryError);
    EXPECT_THAT([&] { return there.to_vector<int>(); },
                ThrowsMessage<MemoryError>(
                    HasSubstr("staging memory on " + std::string(device.description()))));
    staged.clear();
    filling.clear();
    EXPECT_TRUE(there.to_vector<int>() == host.to_vector<int>());
  });
}

TEST(ForkTest, ChildRefusesTheGpuAndComputesOnTheCpu) {
  in_new_process({}, [] {
    const Device device = Device::gpu();
    Array inherited = numbers_on(device);
    expect_computes(device);
    const pid_t child = fork();
    if (child == 0) {
      shim.forbidden = true;
      const bool refused = Value([&] { return inherited.to_vector<int>(); }, FailsWith("fork")) &&
                           Value(Device::gpu, FailsWith("fork"));
      inherited = array({1, 2}) * 2;
      _exit(refused && inherited.to_vector<int>() == std::vector{2, 4} ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    expect_computes(device);
  });
}

// Only the process of the next test makes it, since the others must find Vulkan untouched.
const std::optional<Array> kMadeBeforeMain =
    std::getenv("EARLY_ARRAY") != nullptr ? std::optional(numbers_on(Device::gpu())) : std::nullopt;

TEST(StartTest, AGlobalArrayCanBeOnTheGpu) {
  in_new_process({{"EARLY_ARRAY", "1"}}, [] {
    ASSERT_TRUE(kMadeBeforeMain.has_value());
    EXPECT_EQ(kMadeBeforeMain->device(), Device::gpu());
    EXPECT_THAT((*kMadeBeforeMain * 2).to(Device::cpu()), IsArray(array({2, 4, 6})));
  });
}

TEST(ExitTest, MakesNoVulkanCall) {
  in_new_process({}, [] {
    // Made before the device, so destroyed after all that the loader and the driver leave to exit.
    static std::vector<Array> globals;
    globals = {numbers_on(Device::gpu()), zeros(1 << 20).to(Device::gpu())};
    expect_computes(Device::gpu());
    globals.push_back(detail::contiguous(globals[0] + 1));  // Recorded, but not submitted.
    shim.forbidden = true;
  });
}

}  // namespace
}  // namespace weft::testing

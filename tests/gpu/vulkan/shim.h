#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "weft/array/array.h"

namespace weft::testing {

// Stands between weft and the loader, to watch its calls and to make them fail.
struct Shim {
  // Submissions and fences then report VK_ERROR_DEVICE_LOST.
  std::atomic<bool> lost = false;
  // No fence then reports that its work is done, until one is waited for.
  std::atomic<bool> busy = false;
  // If not zero, what every card says that it has.
  uint32_t api_version = 0;
  // Whether every card says that it is a discrete one.
  bool is_discrete = false;
  // vkAllocateMemory refuses more than this many bytes at once.
  std::atomic<uint64_t> largest_allocation = UINT64_MAX;
  // Zeros at the end of a pipeline cache's data, as if it had grown.
  size_t cache_padding = 0;
  // A call that would use or destroy anything then aborts.
  std::atomic<bool> forbidden = false;

  std::atomic<int> devices = 0;  // That are alive.
  std::atomic<int> buffers = 0;
  std::atomic<int> new_buffers = 0;
  std::atomic<int> descriptor_updates = 0;
  std::atomic<int> dispatches = 0;  // That were recorded.
  std::atomic<int> replays = 0;
  std::atomic<int> polls = 0;
  std::atomic<int> submissions = 0;
  std::atomic<int> waits = 0;
  std::atomic<int> barriers = 0;
  size_t loaded_cache_bytes = 0;
};

constinit inline Shim shim;

// Runs `body` in a new process, which has yet to touch Vulkan, with these changes to the
// environment. The process repeats the test up to this call, but for earlier bodies.
void in_new_process(const std::map<std::string, std::string>& environment,
                    const std::function<void()>& body);

// The array [1, 2, 3].
Array numbers_on(Device device);

// Checks one small result, which leaves the device idle.
void expect_computes(Device device);

}  // namespace weft::testing

#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <mutex>

#include "weft/array/array.h"

// weft inside a Vulkan application. A program that only wants `Device::gpu()` links this target,
// and need not include this header.
namespace weft::vulkan {

// A timeline semaphore and a value of it.
struct Signal {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  uint64_t value = 0;
};

// A device that the application made.
struct AdoptOptions {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  // A queue that can compute, and its family.
  VkQueue queue = VK_NULL_HANDLE;
  uint32_t queue_family = 0;
  // The instance's `apiVersion`, which must be 1.2 or later.
  uint32_t api_version = 0;
  // What the device was made with. weft uses no optional feature that is not in this chain.
  const VkPhysicalDeviceFeatures2* features = nullptr;
  // weft locks it while it submits. Hold it whenever you use the queue, and never while you call
  // weft. It may be null if no other thread uses the queue during a call to weft.
  std::mutex* queue_mutex = nullptr;
};

// Where an array's elements lie in C order in one of the application's buffers.
struct BufferPlace {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  // weft's work on the buffer waits for this, if it is given, and for whatever the queue was given
  // before the call.
  Signal wait = {};
};

// An array's elements in C order, in a buffer that serves as a storage buffer, a vertex buffer or
// the source of a transfer. Keep this until your work on the buffer is done.
class Export {
 public:
  // Null for an empty array.
  VkBuffer buffer = VK_NULL_HANDLE;
  // In bytes. The offset suits a storage binding.
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
  // Reached once the elements are there.
  Signal signal;

 private:
  friend Export share(const ArrayLike& a);

  Array elements_;
};

// A Device that computes on the application's. All that `options` names but `features` must last
// until `release`, or else for as long as the Device is used.
Device adopt(const AdoptOptions& options);

// Waits for the work that weft has submitted to an adopted device, and destroys all that it made
// there, the buffers of exports and the semaphores of signals included. After that the application
// may destroy its device. Arrays may outlive this, but any use of them is a DeviceError.
void release(Device device);

// An array over a storage buffer, without a copy. weft never writes it; keep it alive and unchanged
// until the work that reads it is done. The offset must be a multiple of the item size, and the
// buffer must reach to the end of the last four-byte word that the array touches.
Array wrap(Device device, const BufferPlace& place, const Shape& shape, DType dtype);

// Copies the elements into a buffer that was made as a transfer destination, and submits the work.
// Like `share`, this needs the feature `timelineSemaphore`, and waits only if the array depends on
// an index, an exponent or int32 arithmetic that has yet to be checked.
Signal copy_to(const ArrayLike& a, const BufferPlace& place);

// Computes the array, submits the work, and lends you its buffer.
Export share(const ArrayLike& a);

}  // namespace weft::vulkan

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>

#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#include <vulkan/vulkan_raii.hpp>

#include "weft/gpu/vulkan/vulkan.h"

namespace examples {

struct Buffer {
  vk::raii::DeviceMemory memory;
  vk::raii::Buffer handle;
  std::byte* mapped;  // Null unless the memory is the host's.
};

// What any Vulkan application has: an instance, a device and a queue of its own.
class Gpu {
 public:
  static constexpr uint32_t kApiVersion = VK_API_VERSION_1_3;
  static constexpr vk::MemoryPropertyFlags kOnDevice = vk::MemoryPropertyFlagBits::eDeviceLocal;
  static constexpr vk::MemoryPropertyFlags kOnHost =
      vk::MemoryPropertyFlagBits::eHostVisible | vk::MemoryPropertyFlagBits::eHostCoherent;

  // `features` must outlive this.
  explicit Gpu(const vk::PhysicalDeviceFeatures2& features);

  const vk::raii::Device& device() const { return device_; }

  // All that weft needs to know of it.
  weft::vulkan::AdoptOptions description();

  vk::raii::DeviceMemory allocate(const vk::MemoryRequirements& needs,
                                  vk::MemoryPropertyFlags place) const;
  Buffer make_buffer(vk::DeviceSize bytes, vk::BufferUsageFlags usage,
                     vk::MemoryPropertyFlags place) const;

  // Runs commands once `after` is reached, if it is given, and waits for them.
  void run(const weft::vulkan::Signal& after,
           const std::function<void(const vk::raii::CommandBuffer&)>& record);

 private:
  const vk::PhysicalDeviceFeatures2& features_;
  vk::raii::Context context_;
  vk::raii::Instance instance_;
  vk::raii::PhysicalDevice physical_device_;
  uint32_t queue_family_;
  vk::raii::Device device_;
  vk::raii::Queue queue_;
  std::mutex queue_mutex_;
};

// Lends a Gpu to weft for as long as it lives.
class Adoption {
 public:
  explicit Adoption(Gpu& gpu) : device(weft::vulkan::adopt(gpu.description())) {}
  Adoption(const Adoption&) = delete;
  ~Adoption() { weft::vulkan::release(device); }

  const weft::Device device;
};

}  // namespace examples

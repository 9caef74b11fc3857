#pragma once

// Vulkan-Hpp takes seconds to compile, so headers that can do with C's types avoid this one.

// A namespace of its own, since an application may configure its copy differently.
#define VULKAN_HPP_NAMESPACE weft::detail::gpu::vulkan::vk
#define VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL 0
#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_DISPATCH_LOADER_DYNAMIC 1
#include <vulkan/vulkan_raii.hpp>

#include "weft/gpu/vulkan/loader.h"

namespace weft::detail::gpu::vulkan {

// The functions of an instance or a device, which is destroyed with this only if it is `owned`.
template <class Handle>
struct Borrowed : Handle {
  Borrowed(const auto& parent, typename Handle::CType handle, bool owned = false)
      : Handle(parent, handle), owned(owned) {}
  ~Borrowed() {
    if (!owned) this->release();
  }

  const bool owned;
};

// The same for a physical device, whose functions are its instance's.
struct PhysicalDevice {
  PhysicalDevice(VkInstance instance_handle, VkPhysicalDevice handle)
      : instance(vk::raii::Context(open_loader()), instance_handle), device(instance, handle) {}

  const vk::raii::PhysicalDevice* operator->() const { return &device; }

  Borrowed<vk::raii::Instance> instance;
  vk::raii::PhysicalDevice device;
};

}  // namespace weft::detail::gpu::vulkan

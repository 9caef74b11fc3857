#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "weft/gpu/ir/capabilities.h"

namespace weft::detail::gpu::vulkan {

// A physical device, and what weft may do with a device that is made from it.
struct Card {
  VkInstance instance;
  VkPhysicalDevice physical_device;
  uint32_t queue_family;
  std::string name;
  Capabilities capabilities;
  bool has_timeline_semaphores;
  bool is_software;
};

// A device and its queue.
struct Connection {
  VkDevice device;
  VkQueue queue;
  std::mutex* queue_mutex;  // Null if nobody else uses the queue.
  bool owned;               // Whether weft made the device, and so destroys it.
};

// The usable cards of a new instance, real ones first; or a DeviceError that says what is missing.
std::vector<Card> find_cards();

// Makes a device from one of those.
Connection connect(const Card& card);

// The card of a device that was made with the features in `enabled`, which may be null. A version
// or a queue family that weft cannot use is a ValueError.
Card describe_card(VkInstance instance, VkPhysicalDevice physical_device, uint32_t queue_family,
                   uint32_t api_version, const VkPhysicalDeviceFeatures2* enabled);

}  // namespace weft::detail::gpu::vulkan

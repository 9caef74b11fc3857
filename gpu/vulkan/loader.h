#pragma once

#include <vulkan/vulkan_core.h>

namespace weft::detail::gpu::vulkan {

// Opens the system's loader for good, or throws a DeviceError.
PFN_vkGetInstanceProcAddr open_loader();

// Whether this process was forked from one that had opened it. Drivers do not survive that.
bool loader_is_inherited();

// Throws a DeviceError if so.
void check_not_inherited();

}  // namespace weft::detail::gpu::vulkan

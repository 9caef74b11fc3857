// The sample of docs/vulkan.md is only compiled. //tests/gpu/vulkan:interop_test runs such calls.

#include <cstdint>
#include <mutex>

#include "weft/gpu/vulkan/vulkan.h"

namespace np = weft;

void vulkan_sample(VkInstance i, VkPhysicalDevice p, VkDevice d, VkQueue q, uint32_t f,
                   const VkPhysicalDeviceFeatures2& enabled, std::mutex& mutex, VkBuffer b,
                   VkBuffer vertices, VkSemaphore semaphore, uint64_t value, int64_t n,
                   const np::Array& velocity, double dt) {
#include "tests/docs/vulkan_1.inc"
}

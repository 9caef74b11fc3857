#include "weft/gpu/vulkan/memory.h"

#include <vulkan/vulkan.h>

// With the rest, these are all that VMA includes. They must not land in the namespace below.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cassert>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <shared_mutex>
#include <type_traits>
#include <utility>
#include <version>

#include "weft/array/types/message.h"
#include "weft/gpu/vulkan/loader.h"

namespace weft::detail::gpu::vulkan {
namespace {

// No name of VMA leaves this file, so that an application can link a copy of its own.
#define VMA_IMPLEMENTATION
#define VMA_CALL_PRE [[maybe_unused]] static
#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_STATS_STRING_ENABLED 0
#define VMA_VULKAN_VERSION 1002000
#include <vma/vk_mem_alloc.h>

constexpr int64_t kPageBytes = 256 << 10;
constexpr VkDeviceSize kAlignment = 256;  // So that a row of threads reads whole cache lines.

struct Recipe {
  VkBufferUsageFlags usage;
  VkMemoryPropertyFlags required;
  VkMemoryPropertyFlags preferred;
};

Recipe recipe_for(MemoryUsage usage) {
  constexpr auto kCoherent =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  switch (usage) {
    case MemoryUsage::kArrays:
      return {VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                  VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
              VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    case MemoryUsage::kParameters:
      return {VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, kCoherent, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    case MemoryUsage::kRecordedParameters:
      return {VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
              VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    case MemoryUsage::kUpload:
      return {VK_BUFFER_USAGE_TRANSFER_SRC_BIT, kCoherent, 0};
    case MemoryUsage::kDownload:
      break;
  }
  return {VK_BUFFER_USAGE_TRANSFER_DST_BIT, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
          VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
}

}  // namespace

struct Allocator::Vma {
  VmaAllocator handle = nullptr;
};

Allocator::Allocator(const Card& card, VkDevice device, DeletionQueue& deletion_queue)
    : device_name_(card.name),
      device_(device),
      deletion_queue_(deletion_queue),
      vma_(std::make_unique<Vma>()) {
  VmaVulkanFunctions functions = {};
  functions.vkGetInstanceProcAddr = open_loader();
  functions.vkGetDeviceProcAddr = reinterpret_cast<PFN_vkGetDeviceProcAddr>(
      functions.vkGetInstanceProcAddr(card.instance, "vkGetDeviceProcAddr"));
  // Any limit holds VMA to the heap's size, past which some drivers promise what they do not have.
  std::array<VkDeviceSize, VK_MAX_MEMORY_HEAPS> limits;
  limits.fill(VK_WHOLE_SIZE - 1);
  VmaAllocatorCreateInfo info = {};
  info.physicalDevice = card.physical_device;
  info.device = device;
  info.pHeapSizeLimit = limits.data();
  info.pVulkanFunctions = &functions;
  info.instance = card.instance;
  info.vulkanApiVersion = VK_API_VERSION_1_2;
  if (card.capabilities.has_addresses) {
    info.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT;
    get_address_ = reinterpret_cast<PFN_vkGetBufferDeviceAddress>(
        functions.vkGetDeviceProcAddr(device, "vkGetBufferDeviceAddress"));
  }
  if (vmaCreateAllocator(&info, &vma_->handle) != VK_SUCCESS) {
    throw DeviceError(message("cannot manage the memory of {}", card.name));
  }
  const VkPhysicalDeviceMemoryProperties* memory = nullptr;
  vmaGetMemoryProperties(vma_->handle, &memory);
  for (const VkMemoryHeap& heap : std::span(memory->memoryHeaps, memory->memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) == 0) continue;
    device_bytes_ = std::max<int64_t>(device_bytes_, heap.size);
  }
}

Allocator::~Allocator() { vmaDestroyAllocator(vma_->handle); }

std::shared_ptr<VulkanMemory> Allocator::allocate(MemoryUsage usage, int64_t bytes) {
  deletion_queue_.collect();
  const Recipe recipe = recipe_for(usage);
  VkBufferCreateInfo buffer_info = {};
  buffer_info.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO;
  buffer_info.size = bytes;
  buffer_info.usage = recipe.usage;
  const bool has_address = usage == MemoryUsage::kArrays && get_address_ != nullptr;
  if (has_address) buffer_info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  VmaAllocationCreateInfo request = {};
  if ((recipe.required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0) {
    request.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT;
  }
  request.requiredFlags = recipe.required;
  request.preferredFlags = recipe.preferred;

  VmaAllocator vma = vma_->handle;
  VkBuffer buffer = VK_NULL_HANDLE;
  VmaAllocation allocation = nullptr;
  VmaAllocationInfo placed;
  if (vmaCreateBufferWithAlignment(vma, &buffer_info, &request, kAlignment, &buffer, &allocation,
                                   &placed) != VK_SUCCESS) {
    return nullptr;
  }
  auto memory = std::make_shared<VulkanMemory>(buffer, bytes);
  memory->mapped = static_cast<std::byte*>(placed.pMappedData);
  memory->allocation = allocation;
  if (has_address) {
    const VkBufferDeviceAddressInfo of = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                          buffer};
    memory->address = get_address_(device_, &of);
  }
  memory->lease.emplace(deletion_queue_, [=] { vmaDestroyBuffer(vma, buffer, allocation); });
  return memory;
}

std::shared_ptr<VulkanMemory> Allocator::for_staging(MemoryUsage usage, int64_t bytes) {
  if (std::shared_ptr<VulkanMemory> memory = allocate(usage, bytes)) return memory;
  throw MemoryError(
      message("cannot allocate {} bytes of staging memory on {}", bytes, device_name_));
}

const std::byte* Allocator::fetch(const Range& range) {
  const VulkanMemory& memory = memory_of(range);
  const auto allocation = static_cast<VmaAllocation>(memory.allocation);
  if (vmaInvalidateAllocation(vma_->handle, allocation, range.offset, range.bytes) != VK_SUCCESS) {
    throw MemoryError(message("cannot read {} bytes back from the device", range.bytes));
  }
  return memory.mapped + range.offset;
}

Range Staging::take(int64_t bytes) {
  if (bytes > kPageBytes / 4) return {allocator_.for_staging(usage_, bytes), 0, bytes};
  const std::lock_guard lock(mutex_);
  if (!page_ || used_ + std::max(bytes, reach_) > kPageBytes) {
    page_ = allocator_.for_staging(usage_, kPageBytes);
    used_ = 0;
  }
  const int64_t next = used_ + ceil_divide(bytes, alignment_) * alignment_;
  return {page_, std::exchange(used_, next), bytes};
}

}  // namespace weft::detail::gpu::vulkan

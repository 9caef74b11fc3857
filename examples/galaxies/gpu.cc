#include "weft/examples/galaxies/gpu.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace examples {
namespace {

vk::raii::Instance make_instance(const vk::raii::Context& context) {
  const vk::ApplicationInfo application{.apiVersion = Gpu::kApiVersion};
  return context.createInstance({.pApplicationInfo = &application});
}

vk::raii::PhysicalDevice choose_card(const vk::raii::Instance& instance) {
  auto cards = instance.enumeratePhysicalDevices();
  std::erase_if(
      cards, [](const auto& card) { return card.getProperties().apiVersion < Gpu::kApiVersion; });
  if (cards.empty()) throw std::runtime_error("no device has Vulkan 1.3");
  return std::ranges::min(cards, {}, [](const auto& card) {
    return card.getProperties().deviceType == vk::PhysicalDeviceType::eCpu;
  });
}

uint32_t choose_family(const vk::raii::PhysicalDevice& card) {
  constexpr auto kBoth = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
  const auto families = card.getQueueFamilyProperties();
  for (uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & kBoth) == kBoth) return i;
  }
  throw std::runtime_error("the device cannot draw");
}

vk::raii::Device make_device(const vk::raii::PhysicalDevice& card, uint32_t family,
                             const vk::PhysicalDeviceFeatures2& features) {
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue{
      .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority};
  return card.createDevice(
      {.pNext = &features, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue});
}

}  // namespace

Gpu::Gpu(const vk::PhysicalDeviceFeatures2& features)
    : features_(features),
      instance_(make_instance(context_)),
      physical_device_(choose_card(instance_)),
      queue_family_(choose_family(physical_device_)),
      device_(make_device(physical_device_, queue_family_, features)),
      queue_(device_.getQueue(queue_family_, 0)) {}

weft::vulkan::AdoptOptions Gpu::description() {
  return {.instance = *instance_,
          .physical_device = *physical_device_,
          .device = *device_,
          .queue = *queue_,
          .queue_family = queue_family_,
          .api_version = kApiVersion,
          .features = &static_cast<const VkPhysicalDeviceFeatures2&>(features_),
          .queue_mutex = &queue_mutex_};
}

vk::raii::DeviceMemory Gpu::allocate(const vk::MemoryRequirements& needs,
                                     vk::MemoryPropertyFlags place) const {
  const auto memory = physical_device_.getMemoryProperties();
  for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
    if ((needs.memoryTypeBits >> i & 1) && (memory.memoryTypes[i].propertyFlags & place) == place) {
      return device_.allocateMemory({.allocationSize = needs.size, .memoryTypeIndex = i});
    }
  }
  throw std::runtime_error("the device has no suitable memory");
}

Buffer Gpu::make_buffer(vk::DeviceSize bytes, vk::BufferUsageFlags usage,
                        vk::MemoryPropertyFlags place) const {
  vk::raii::Buffer buffer = device_.createBuffer({.size = bytes, .usage = usage});
  vk::raii::DeviceMemory memory = allocate(buffer.getMemoryRequirements(), place);
  buffer.bindMemory(*memory, 0);
  void* mapped = place == kOnHost ? memory.mapMemory(0, bytes) : nullptr;
  return {std::move(memory), std::move(buffer), static_cast<std::byte*>(mapped)};
}

void Gpu::run(const weft::vulkan::Signal& after,
              const std::function<void(const vk::raii::CommandBuffer&)>& record) {
  const auto pool = device_.createCommandPool({.queueFamilyIndex = queue_family_});
  const auto buffers =
      device_.allocateCommandBuffers({.commandPool = *pool, .commandBufferCount = 1});
  const vk::raii::CommandBuffer& commands = buffers[0];
  commands.begin({});
  record(commands);
  const vk::MemoryBarrier for_host{.srcAccessMask = vk::AccessFlagBits::eMemoryWrite,
                                   .dstAccessMask = vk::AccessFlagBits::eHostRead};
  const vk::PipelineStageFlags all = vk::PipelineStageFlagBits::eAllCommands;
  commands.pipelineBarrier(all, vk::PipelineStageFlagBits::eHost, {}, for_host, {}, {});
  commands.end();

  const vk::Semaphore semaphore = after.semaphore;
  const vk::TimelineSemaphoreSubmitInfo value{.waitSemaphoreValueCount = 1,
                                              .pWaitSemaphoreValues = &after.value};
  const vk::raii::Fence done = device_.createFence({});
  {
    const std::lock_guard lock(queue_mutex_);
    queue_.submit(vk::SubmitInfo{.pNext = semaphore ? &value : nullptr,
                                 .waitSemaphoreCount = semaphore ? 1u : 0u,
                                 .pWaitSemaphores = &semaphore,
                                 .pWaitDstStageMask = &all,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &*commands},
                  *done);
  }
  (void)device_.waitForFences(*done, true, UINT64_MAX);
}

}  // namespace examples

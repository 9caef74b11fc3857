#include "weft/gpu/vulkan/recording.h"

#include "weft/gpu/vulkan/commands.h"

namespace weft::detail::gpu::vulkan {
namespace {

const VulkanPipeline& pipeline_of(const RecordedDispatch& dispatch) {
  return static_cast<const VulkanPipeline&>(*dispatch.pipeline);
}

}  // namespace

VulkanRecording::VulkanRecording(const vk::raii::Device& device, uint32_t queue_family,
                                 Allocator& allocator, DeletionQueue& deletion_queue,
                                 std::span<const RecordedDispatch> dispatches)
    : parameters_(allocator.for_staging(
          MemoryUsage::kRecordedParameters,
          (dispatches.back().first_parameter + kParameterWords) * int64_t{sizeof(uint32_t)})) {
  const vk::DescriptorPoolSize size = {vk::DescriptorType::eUniformBufferDynamic, 1};
  auto sets = device.createDescriptorPool({.maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size});
  const vk::DescriptorSet set =
      make_descriptors(device, *sets, pipeline_of(dispatches[0]), {}, parameters());

  auto pool = device.createCommandPool({.queueFamilyIndex = queue_family});
  auto buffers = device.allocateCommandBuffers(
      {.commandPool = *pool, .level = vk::CommandBufferLevel::eSecondary, .commandBufferCount = 1});
  vk::raii::CommandBuffer& commands = buffers[0];
  const vk::CommandBufferInheritanceInfo nothing;
  commands.begin(
      {.flags = vk::CommandBufferUsageFlagBits::eSimultaneousUse, .pInheritanceInfo = &nothing});
  for (const RecordedDispatch& dispatch : dispatches) {
    if (dispatch.waits) record_barrier(commands, vk::PipelineStageFlagBits::eComputeShader);
    record_dispatch(commands, pipeline_of(dispatch), set,
                    dispatch.first_parameter * sizeof(uint32_t), dispatch.groups);
  }
  commands.end();

  commands_ = commands.release();
  lease_.emplace(deletion_queue, [&device, pool = pool.release(), sets = sets.release()] {
    vk::raii::CommandPool(device, pool).clear();
    vk::raii::DescriptorPool(device, sets).clear();
  });
}

}  // namespace weft::detail::gpu::vulkan

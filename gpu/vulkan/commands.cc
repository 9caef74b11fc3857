#include "weft/gpu/vulkan/commands.h"

#include <algorithm>
#include <array>

#include "weft/array/types/shape.h"

namespace weft::detail::gpu::vulkan {

vk::DescriptorSet make_descriptors(const vk::raii::Device& device, vk::DescriptorPool pool,
                                   const VulkanPipeline& pipeline,
                                   std::span<const vk::DescriptorBufferInfo> bound,
                                   VkBuffer parameters) {
  const vk::DescriptorSetAllocateInfo request{
      .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &pipeline.set_layout};
  vk::DescriptorSet set;
  vk::detail::resultCheck((*device).allocateDescriptorSets(&request, &set, *device.getDispatcher()),
                          "vkAllocateDescriptorSets");
  const vk::DescriptorBufferInfo uniform{parameters, 0, kParameterWords * sizeof(uint32_t)};
  const uint32_t count = bound.size();
  // The second write runs on from binding to binding.
  const std::array<vk::WriteDescriptorSet, 2> writes = {
      {{.dstSet = set,
        .dstBinding = count,
        .descriptorCount = 1,
        .descriptorType = vk::DescriptorType::eUniformBufferDynamic,
        .pBufferInfo = &uniform},
       {.dstSet = set,
        .descriptorCount = count,
        .descriptorType = vk::DescriptorType::eStorageBuffer,
        .pBufferInfo = bound.data()}}};
  device.updateDescriptorSets({count > 0 ? 2u : 1u, writes.data()}, {});
  return set;
}

void record_dispatch(const vk::raii::CommandBuffer& commands, const VulkanPipeline& pipeline,
                     vk::DescriptorSet set, uint32_t parameter_offset, uint32_t groups) {
  commands.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline.handle);
  commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, pipeline.layout, 0, set,
                              parameter_offset);
  commands.dispatch(std::min(groups, kGroupsInRow), ceil_divide(groups, kGroupsInRow), 1);
}

void record_barrier(const vk::raii::CommandBuffer& commands, vk::PipelineStageFlags stages) {
  using enum vk::AccessFlagBits;
  const vk::MemoryBarrier memory{.srcAccessMask = eMemoryWrite,
                                 .dstAccessMask = eMemoryRead | eMemoryWrite};
  commands.pipelineBarrier(stages, stages, {}, memory, {}, {});
}

}  // namespace weft::detail::gpu::vulkan

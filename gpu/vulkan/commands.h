#pragma once

#include <cstdint>
#include <span>

#include "weft/gpu/vulkan/compiler.h"
#include "weft/gpu/vulkan/hpp.h"

// What a batch and a recording both put in their command buffers.
namespace weft::detail::gpu::vulkan {

inline constexpr vk::PipelineStageFlags kWorkStages =
    vk::PipelineStageFlagBits::eComputeShader | vk::PipelineStageFlagBits::eTransfer;

// A set for the pipeline's bindings, and for parameters anywhere in `parameters`.
vk::DescriptorSet make_descriptors(const vk::raii::Device& device, vk::DescriptorPool pool,
                                   const VulkanPipeline& pipeline,
                                   std::span<const vk::DescriptorBufferInfo> bound,
                                   VkBuffer parameters);

void record_dispatch(const vk::raii::CommandBuffer& commands, const VulkanPipeline& pipeline,
                     vk::DescriptorSet set, uint32_t parameter_offset, uint32_t groups);

void record_barrier(const vk::raii::CommandBuffer& commands, vk::PipelineStageFlags stages);

}  // namespace weft::detail::gpu::vulkan

// Runs a shader and then clears its buffer, with the mistake that its argument names, if any.

#include <cstdint>
#include <string_view>
#include <vector>

#include "weft/examples/galaxies/gpu.h"
#include "weft/gpu/ir/builder.h"
#include "weft/gpu/spirv/spirv.h"

namespace {

std::vector<uint32_t> storing_shader() {
  using namespace weft::detail::gpu;
  const Shader start = {1, {{MemoryInfo::Kind::kOutput}}, {}};
  return to_spirv(build(start, [] { store(MemoryId{0}, 0, 1); }), {});
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view mistake = argc > 1 ? argv[1] : "";
  const vk::PhysicalDeviceFeatures2 features;
  examples::Gpu gpu(features);
  const vk::raii::Device& device = gpu.device();

  std::vector<uint32_t> words = storing_shader();
  if (mistake == "spirv") words.pop_back();
  const auto code =
      device.createShaderModule({.codeSize = words.size() * 4, .pCode = words.data()});
  if (mistake == "spirv") return 0;

  constexpr auto kStorage = vk::DescriptorType::eStorageBuffer;
  constexpr auto kCompute = vk::ShaderStageFlagBits::eCompute;
  const vk::DescriptorSetLayoutBinding binding{0, kStorage, 1, kCompute};
  const auto set_layout =
      device.createDescriptorSetLayout({.bindingCount = 1, .pBindings = &binding});
  const auto layout =
      device.createPipelineLayout({.setLayoutCount = 1, .pSetLayouts = &*set_layout});
  const auto pipeline = device.createComputePipeline(
      nullptr, {.stage = {.stage = kCompute, .module = *code, .pName = "main"}, .layout = *layout});
  const vk::DescriptorPoolSize size{kStorage, 1};
  const auto pool =
      device.createDescriptorPool({.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
                                   .maxSets = 1,
                                   .poolSizeCount = 1,
                                   .pPoolSizes = &size});
  const auto sets = device.allocateDescriptorSets(
      {.descriptorPool = *pool, .descriptorSetCount = 1, .pSetLayouts = &*set_layout});
  using enum vk::BufferUsageFlagBits;
  const auto usage = eTransferDst | (mistake == "usage" ? eVertexBuffer : eStorageBuffer);
  const auto buffer = gpu.make_buffer(16, usage, examples::Gpu::kOnDevice);
  const vk::DescriptorBufferInfo range{*buffer.handle, 0, 16};
  device.updateDescriptorSets({{.dstSet = *sets[0],
                                .descriptorCount = 1,
                                .descriptorType = kStorage,
                                .pBufferInfo = &range}},
                              {});

  gpu.run({}, [&](const vk::raii::CommandBuffer& commands) {
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
    commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *layout, 0, *sets[0], {});
    commands.dispatch(1, 1, 1);
    const vk::MemoryBarrier writes{.srcAccessMask = vk::AccessFlagBits::eMemoryWrite,
                                   .dstAccessMask = vk::AccessFlagBits::eMemoryWrite};
    const auto all = vk::PipelineStageFlagBits::eAllCommands;
    if (mistake != "barrier") commands.pipelineBarrier(all, all, {}, writes, {}, {});
    commands.fillBuffer(*buffer.handle, 0, 16, 0);
  });
}

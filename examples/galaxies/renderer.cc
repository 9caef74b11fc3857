#include "weft/examples/galaxies/renderer.h"

#include <array>
#include <span>

#include "weft/array/wrap.h"
#include "weft/examples/galaxies/star_frag.h"
#include "weft/examples/galaxies/star_vert.h"

namespace examples {
namespace {

constexpr vk::Format kFormat = vk::Format::eR16G16B16A16Sfloat;
constexpr size_t kPixelBytes = size_t{Renderer::kWidth} * Renderer::kHeight * 8;
constexpr vk::Rect2D kArea = {.extent = {Renderer::kWidth, Renderer::kHeight}};
constexpr vk::ImageSubresourceRange kWholeImage = {vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1};
constexpr uint32_t kStarBytes = 3 * sizeof(float);

vk::raii::Pipeline make_pipeline(const vk::raii::Device& device, vk::PipelineLayout layout) {
  const auto vertex = device.createShaderModule({.codeSize = sizeof star_vert, .pCode = star_vert});
  const auto fragment =
      device.createShaderModule({.codeSize = sizeof star_frag, .pCode = star_frag});
  const std::array<vk::PipelineShaderStageCreateInfo, 2> stages = {
      {{.stage = vk::ShaderStageFlagBits::eVertex, .module = *vertex, .pName = "main"},
       {.stage = vk::ShaderStageFlagBits::eFragment, .module = *fragment, .pName = "main"}}};

  const std::array<vk::VertexInputBindingDescription, 2> bindings = {
      {{.binding = 0, .stride = kStarBytes}, {.binding = 1, .stride = kStarBytes}}};
  const std::array<vk::VertexInputAttributeDescription, 2> attributes = {
      {{.location = 0, .binding = 0, .format = vk::Format::eR32G32B32Sfloat},
       {.location = 1, .binding = 1, .format = vk::Format::eR32G32B32Sfloat}}};
  const auto input = vk::PipelineVertexInputStateCreateInfo()
                         .setVertexBindingDescriptions(bindings)
                         .setVertexAttributeDescriptions(attributes);
  const vk::PipelineInputAssemblyStateCreateInfo points{.topology =
                                                            vk::PrimitiveTopology::ePointList};
  const vk::Viewport viewport{.width = Renderer::kWidth, .height = Renderer::kHeight};
  const auto view = vk::PipelineViewportStateCreateInfo().setViewports(viewport).setScissors(kArea);
  const vk::PipelineRasterizationStateCreateInfo raster{.lineWidth = 1};
  const vk::PipelineMultisampleStateCreateInfo one_sample;
  const vk::PipelineColorBlendAttachmentState adding{
      .blendEnable = true,
      .srcColorBlendFactor = vk::BlendFactor::eOne,
      .dstColorBlendFactor = vk::BlendFactor::eOne,
      .colorWriteMask = vk::FlagTraits<vk::ColorComponentFlagBits>::allFlags};
  const auto blend = vk::PipelineColorBlendStateCreateInfo().setAttachments(adding);
  const auto target = vk::PipelineRenderingCreateInfo().setColorAttachmentFormats(kFormat);
  return device.createGraphicsPipeline(nullptr, {.pNext = &target,
                                                 .stageCount = stages.size(),
                                                 .pStages = stages.data(),
                                                 .pVertexInputState = &input,
                                                 .pInputAssemblyState = &points,
                                                 .pViewportState = &view,
                                                 .pRasterizationState = &raster,
                                                 .pMultisampleState = &one_sample,
                                                 .pColorBlendState = &blend,
                                                 .layout = layout});
}

void change_layout(const vk::raii::CommandBuffer& commands, vk::Image image, vk::ImageLayout from,
                   vk::ImageLayout to) {
  const vk::ImageMemoryBarrier barrier{
      .srcAccessMask = vk::AccessFlagBits::eMemoryWrite,
      .dstAccessMask = vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite,
      .oldLayout = from,
      .newLayout = to,
      .image = image,
      .subresourceRange = kWholeImage};
  const auto all = vk::PipelineStageFlagBits::eAllCommands;
  commands.pipelineBarrier(all, all, {}, {}, {}, barrier);
}

}  // namespace

Renderer::Renderer(Gpu& gpu)
    : gpu_(gpu),
      layout_(gpu.device().createPipelineLayout({})),
      pipeline_(make_pipeline(gpu.device(), *layout_)),
      pixels_(gpu.make_buffer(kPixelBytes, vk::BufferUsageFlagBits::eTransferDst, Gpu::kOnHost)) {
  image_ = gpu.device().createImage(
      {.imageType = vk::ImageType::e2D,
       .format = kFormat,
       .extent = {kWidth, kHeight, 1},
       .mipLevels = 1,
       .arrayLayers = 1,
       .usage = vk::ImageUsageFlagBits::eColorAttachment | vk::ImageUsageFlagBits::eTransferSrc});
  image_memory_ = gpu.allocate(image_.getMemoryRequirements(), Gpu::kOnDevice);
  image_.bindMemory(*image_memory_, 0);
  view_ = gpu.device().createImageView({.image = *image_,
                                        .viewType = vk::ImageViewType::e2D,
                                        .format = kFormat,
                                        .subresourceRange = kWholeImage});
}

weft::Array Renderer::draw(vk::Buffer positions, const weft::vulkan::Export& light) {
  using enum vk::ImageLayout;
  gpu_.run(light.signal, [&](const vk::raii::CommandBuffer& commands) {
    change_layout(commands, *image_, eUndefined, eColorAttachmentOptimal);
    const vk::RenderingAttachmentInfo target{.imageView = *view_,
                                             .imageLayout = eColorAttachmentOptimal,
                                             .loadOp = vk::AttachmentLoadOp::eClear};
    commands.beginRendering({.renderArea = kArea,
                             .layerCount = 1,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = &target});
    commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline_);
    commands.bindVertexBuffers(0, {positions, light.buffer}, {0, light.offset});
    commands.draw(light.size / kStarBytes, 1, 0, 0);
    commands.endRendering();

    change_layout(commands, *image_, eColorAttachmentOptimal, eTransferSrcOptimal);
    const vk::BufferImageCopy all{.imageSubresource = {vk::ImageAspectFlagBits::eColor, 0, 0, 1},
                                  .imageExtent = {kWidth, kHeight, 1}};
    commands.copyImageToBuffer(*image_, eTransferSrcOptimal, *pixels_.handle, all);
  });
  const std::span halves(reinterpret_cast<const uint16_t*>(pixels_.mapped), kPixelBytes / 2);
  return weft::wrap(halves, {kHeight, kWidth, 4}).view(weft::float16);
}

}  // namespace examples

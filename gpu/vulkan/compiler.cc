#include "weft/gpu/vulkan/compiler.h"

#include <string>

#include "weft/array/types/message.h"
#include "weft/gpu/spirv/spirv.h"

namespace weft::detail::gpu::vulkan {
namespace {

// Saving the cache may take this long, and a fiftieth of the run besides.
constexpr std::chrono::milliseconds kFreeSaving(20);
constexpr int kSavingShare = 50;

std::string cache_name(const vk::PhysicalDeviceProperties& properties) {
  std::string name = message("{:04x}-{:04x}-", properties.vendorID, properties.deviceID);
  for (const uint8_t byte : properties.pipelineCacheUUID) name += message("{:02x}", byte);
  return name;
}

}  // namespace

Compiler::Compiler(const vk::raii::Device& device, const vk::PhysicalDeviceProperties& properties,
                   const Capabilities& capabilities, DeletionQueue& deletion_queue)
    : device_(device),
      capabilities_(capabilities),
      deletion_queue_(deletion_queue),
      file_(cache_name(properties)) {
  for (int buffers = 0; buffers <= capabilities.bindings; ++buffers) {
    layouts_.push_back(make_layout(buffers));
  }
  const std::string saved = file_.load();
  cache_ =
      device.createPipelineCache({.initialDataSize = saved.size(), .pInitialData = saved.data()});
  saved_bytes_ = saved.size();
}

Compiler::Layout Compiler::make_layout(uint32_t buffers) const {
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  for (uint32_t i = 0; i <= buffers; ++i) {
    bindings.push_back({.binding = i,
                        .descriptorType = i < buffers ? vk::DescriptorType::eStorageBuffer
                                                      : vk::DescriptorType::eUniformBufferDynamic,
                        .descriptorCount = 1,
                        .stageFlags = vk::ShaderStageFlagBits::eCompute});
  }
  auto set = device_.createDescriptorSetLayout(
      {.bindingCount = buffers + 1, .pBindings = bindings.data()});
  auto pipeline = device_.createPipelineLayout({.setLayoutCount = 1, .pSetLayouts = &*set});
  return {std::move(set), std::move(pipeline)};
}

std::shared_ptr<VulkanPipeline> Compiler::compile(const Shader& shader) try {
  auto pipeline = std::make_shared<VulkanPipeline>();
  for (size_t i = 0; i < shader.memories.size(); ++i) {
    if (shader.memories[i].kind == MemoryInfo::Kind::kOutput) ++pipeline->outputs;
    if (shader.memories[i].is_bound()) pipeline->bound.push_back(i);
  }
  const Layout& layout = layouts_.at(pipeline->bound.size());
  pipeline->layout = *layout.pipeline;
  pipeline->set_layout = *layout.set;

  const std::vector<uint32_t> words = to_spirv(shader, capabilities_);
  const auto code = device_.createShaderModule(
      {.codeSize = words.size() * sizeof(uint32_t), .pCode = words.data()});
  vk::PipelineShaderStageCreateInfo stage{
      .stage = vk::ShaderStageFlagBits::eCompute, .module = *code, .pName = "main"};
  const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo subgroups{
      .requiredSubgroupSize = static_cast<uint32_t>(capabilities_.subgroup_size)};
  if (shader.uses_subgroups()) {
    stage.pNext = &subgroups;
    stage.flags = vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups;
  }
  pipeline->handle =
      device_.createComputePipeline(cache_, {.stage = stage, .layout = pipeline->layout}).release();
  pipeline->lease.emplace(deletion_queue_, [&device = device_, handle = pipeline->handle] {
    vk::raii::Pipeline(device, handle).clear();
  });
  unsaved_ = true;
  return pipeline;
} catch (const vk::DeviceLostError&) {
  throw;
} catch (const vk::SystemError& error) {
  throw DeviceError(message("the Vulkan driver cannot compile a shader ({})", error.what()));
}

void Compiler::save_cache() {
  if (!unsaved_) return;
  const std::unique_lock lock(saving_, std::try_to_lock);
  const Clock::time_point now = Clock::now();
  if (!lock || spent_saving_ > kFreeSaving + (now - start_) / kSavingShare) return;
  unsaved_ = false;
  size_t bytes = 0;
  const auto get = [&](void* data) {
    return (*device_).getPipelineCacheData(*cache_, &bytes, data, *device_.getDispatcher()) ==
           vk::Result::eSuccess;
  };
  if (get(nullptr) && bytes > CacheFile::kMostBytes) {
    file_.remove();  // A cache cannot drop single entries, so the next run starts afresh.
  } else if (bytes > saved_bytes_) {
    if (std::string data(bytes, '\0'); get(data.data())) {
      file_.store({data.data(), bytes});
      saved_bytes_ = bytes;
    }
  }
  spent_saving_ += Clock::now() - now;
}

}  // namespace weft::detail::gpu::vulkan

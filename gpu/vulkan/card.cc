#include "weft/gpu/vulkan/card.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

#include "weft/array/types/message.h"
#include "weft/gpu/vulkan/hpp.h"

namespace weft::detail::gpu::vulkan {
namespace {

// The newest version from which weft takes anything.
constexpr uint32_t kNewestVersion = VK_API_VERSION_1_3;

// More would only make descriptor pools larger.
constexpr uint32_t kMostBindings = 32;

// A shader counts words in 32 bits.
constexpr uint64_t kLargestBuffer = uint64_t{1} << 34;

// Named here because the headers keep it among the provisional extensions.
constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";

struct Features {
  bool int64 = false;
  bool float64 = false;
  bool timeline_semaphores = false;
  bool full_subgroups = false;
  bool lacks_device_scope = false;
  bool addresses = false;
  bool float16_matrices = false;
  bool bfloat16_matrices = false;
};

std::string version_text(uint32_t version) {
  return message("{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version));
}

bool lists(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(
      extensions, [&](const auto& extension) { return name == extension.extensionName.data(); });
}

bool computes(const vk::QueueFamilyProperties& family) {
  return static_cast<bool>(family.queueFlags & vk::QueueFlagBits::eCompute);
}

std::string_view chosen_profile() {
  const char* variable = std::getenv("WEFT_GPU_PROFILE");
  const std::string_view profile = variable != nullptr ? variable : "";
  if (profile.empty() || profile == "minimal" || profile == "card") return profile;
  throw DeviceError(message("WEFT_GPU_PROFILE={:?} is no profile; try \"minimal\"", profile));
}

template <class Struct>
const Struct* find_in(const VkPhysicalDeviceFeatures2& chain) {
  const auto* link = static_cast<const vk::BaseInStructure*>(chain.pNext);
  while (link != nullptr && link->sType != Struct::structureType) link = link->pNext;
  return reinterpret_cast<const Struct*>(link);
}

// A feature stands either in its version's structure or in one of its own.
Features features_in(const VkPhysicalDeviceFeatures2& chain) {
  const auto timeline = [](const auto* found) { return found && found->timelineSemaphore; };
  const auto subgroups = [](const auto* found) {
    return found && found->subgroupSizeControl && found->computeFullSubgroups;
  };
  const auto lacks_scope = [](const auto* found) {
    return found && found->vulkanMemoryModel && !found->vulkanMemoryModelDeviceScope;
  };
  const auto addresses = [](const auto* found) { return found && found->bufferDeviceAddress; };
  const auto model = [](const auto* found) { return found && found->vulkanMemoryModel; };
  const auto float16 = [](const auto* found) { return found && found->shaderFloat16; };
  const auto* version12 = find_in<vk::PhysicalDeviceVulkan12Features>(chain);
  const auto* matrices = find_in<vk::PhysicalDeviceCooperativeMatrixFeaturesKHR>(chain);
  const auto* bfloat16 = find_in<vk::PhysicalDeviceShaderBfloat16FeaturesKHR>(chain);
  const bool has_matrices =
      matrices != nullptr && matrices->cooperativeMatrix &&
      (model(version12) || model(find_in<vk::PhysicalDeviceVulkanMemoryModelFeatures>(chain)));
  return {
      .int64 = chain.features.shaderInt64 == VK_TRUE,
      .float64 = chain.features.shaderFloat64 == VK_TRUE,
      .timeline_semaphores = timeline(version12) ||
                             timeline(find_in<vk::PhysicalDeviceTimelineSemaphoreFeatures>(chain)),
      .full_subgroups = subgroups(find_in<vk::PhysicalDeviceVulkan13Features>(chain)) ||
                        subgroups(find_in<vk::PhysicalDeviceSubgroupSizeControlFeatures>(chain)),
      .lacks_device_scope =
          lacks_scope(version12) ||
          lacks_scope(find_in<vk::PhysicalDeviceVulkanMemoryModelFeatures>(chain)),
      .addresses = chain.features.shaderInt64 == VK_TRUE &&
                   (addresses(version12) ||
                    addresses(find_in<vk::PhysicalDeviceBufferDeviceAddressFeatures>(chain))),
      .float16_matrices =
          has_matrices && (float16(version12) ||
                           float16(find_in<vk::PhysicalDeviceShaderFloat16Int8Features>(chain))),
      .bfloat16_matrices = has_matrices && bfloat16 != nullptr && bfloat16->shaderBFloat16Type &&
                           bfloat16->shaderBFloat16CooperativeMatrix,
  };
}

// The optional features of weft's own devices, as a chain of those structures that apply.
struct OwnFeatures {
  OwnFeatures(bool has_version13, bool has_matrices, bool has_bfloat16) {
    link(version12);
    if (has_version13) link(version13);
    if (has_matrices) link(matrices);
    if (has_bfloat16) link(bfloat16);
  }
  OwnFeatures(const OwnFeatures&) = delete;

  void link(auto& next) { next.pNext = std::exchange(chain.pNext, &next); }

  vk::PhysicalDeviceFeatures2 chain;
  vk::PhysicalDeviceVulkan12Features version12;
  vk::PhysicalDeviceVulkan13Features version13;
  vk::PhysicalDeviceCooperativeMatrixFeaturesKHR matrices;
  vk::PhysicalDeviceShaderBfloat16FeaturesKHR bfloat16;
};

// The largest of the device's shapes that multiply such half floats and sum in float32.
std::optional<MatrixShape> best_matrices(const PhysicalDevice& physical,
                                         vk::ComponentTypeKHR half) {
  using enum vk::ComponentTypeKHR;
  const auto is_usable = [](uint32_t extent) {
    return extent == 8 || extent == 16 || extent == 32;
  };
  std::optional<MatrixShape> best;
  for (const auto& offer : physical->getCooperativeMatrixPropertiesKHR()) {
    const bool suits =
        offer.AType == half && offer.BType == half && offer.CType == eFloat32 &&
        offer.ResultType == eFloat32 && offer.scope == vk::ScopeKHR::eSubgroup &&
        std::ranges::all_of(std::array{offer.MSize, offer.NSize, offer.KSize}, is_usable);
    const MatrixShape shape = {static_cast<int>(offer.MSize), static_cast<int>(offer.NSize),
                               static_cast<int>(offer.KSize), half == eBfloat16};
    if (suits && (!best || shape.m * shape.n * shape.k > best->m * best->n * best->k)) best = shape;
  }
  return best;
}

// Zero unless a group of `threads` can be cut into full subgroups of one size, which shuffle.
int subgroup_size(const PhysicalDevice& physical, uint32_t threads) {
  const auto chain =
      physical->getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties,
                               vk::PhysicalDeviceSubgroupSizeControlProperties>();
  const auto& subgroups = chain.get<vk::PhysicalDeviceSubgroupProperties>();
  const auto& control = chain.get<vk::PhysicalDeviceSubgroupSizeControlProperties>();
  const uint32_t size = subgroups.subgroupSize;
  const bool usable = (subgroups.supportedOperations & vk::SubgroupFeatureFlagBits::eShuffle) &&
                      (control.requiredSubgroupSizeStages & vk::ShaderStageFlagBits::eCompute) &&
                      size > 1 && threads / size <= control.maxComputeWorkgroupSubgroups;
  return usable ? size : 0;
}

// Without Vulkan 1.3, only a failed allocation tells of `maxBufferSize`.
uint64_t largest_buffer(const PhysicalDevice& physical, uint32_t version) {
  if (version < VK_API_VERSION_1_3) return UINT64_MAX;
  using Newer = vk::PhysicalDeviceVulkan13Properties;
  return physical->getProperties2<vk::PhysicalDeviceProperties2, Newer>()
      .get<Newer>()
      .maxBufferSize;
}

int64_t most_work_of(vk::PhysicalDeviceType type) {
  using enum vk::PhysicalDeviceType;
  return type == eDiscreteGpu ? int64_t{1} << 38
         : type == eCpu       ? int64_t{1} << 29
                              : Capabilities().most_work;
}

Capabilities capabilities_of(const PhysicalDevice& physical, uint32_t version,
                             const Features& features) {
  const auto chain =
      physical->getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties,
                               vk::PhysicalDeviceVulkan12Properties>();
  const auto& limits = chain.get().properties.limits;
  const auto& floats = chain.get<vk::PhysicalDeviceVulkan12Properties>();
  const uint64_t largest = std::min<uint64_t>(
      {kLargestBuffer, largest_buffer(physical, version),
       chain.get<vk::PhysicalDeviceVulkan11Properties>().maxMemoryAllocationSize});
  const uint64_t longest = std::min<uint64_t>(limits.maxStorageBufferRange, largest);
  const bool wide_groups =
      std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]) >= 256;
  const int threads = wide_groups ? 256 : 128;
  const int subgroup = features.full_subgroups ? subgroup_size(physical, threads) : 0;
  const auto matrices = [&](bool is_enabled, vk::ComponentTypeKHR half) {
    return is_enabled && subgroup > 0 ? best_matrices(physical, half) : std::nullopt;
  };
  const bool subnormals_apart =
      floats.denormBehaviorIndependence != vk::ShaderFloatControlsIndependence::eNone ||
      floats.shaderDenormPreserveFloat32 == floats.shaderDenormPreserveFloat64;
  const bool rounding_apart =
      floats.roundingModeIndependence != vk::ShaderFloatControlsIndependence::eNone ||
      floats.shaderRoundingModeRTEFloat32 == floats.shaderRoundingModeRTEFloat64;
  return {
      .threads = threads,
      .step = chain.get().properties.deviceType == vk::PhysicalDeviceType::eCpu ? 1 : 4,
      .shared_bytes = static_cast<int>(limits.maxComputeSharedMemorySize),
      .bindings =
          static_cast<int>(std::min(limits.maxPerStageDescriptorStorageBuffers, kMostBindings)),
      .binding_bytes = static_cast<int64_t>(longest / 16 * 16),
      .binding_alignment = std::max<int64_t>(limits.minStorageBufferOffsetAlignment, 16),
      .has_addresses = features.addresses,
      .buffer_bytes = static_cast<int64_t>((features.addresses ? largest : longest) / 16 * 16),
      .subgroup_size = subgroup,
      .float16_matrices = matrices(features.float16_matrices, vk::ComponentTypeKHR::eFloat16),
      .bfloat16_matrices = matrices(features.bfloat16_matrices, vk::ComponentTypeKHR::eBfloat16),
      .int64 = features.int64,
      .float64 = features.float64,
      .keeps_special_values = floats.shaderSignedZeroInfNanPreserveFloat32 &&
                              (floats.shaderSignedZeroInfNanPreserveFloat64 || !features.float64),
      .keeps_subnormals32 = subnormals_apart && floats.shaderDenormPreserveFloat32,
      .keeps_subnormals64 =
          subnormals_apart && floats.shaderDenormPreserveFloat64 && features.float64,
      .rounds_to_even32 = rounding_apart && floats.shaderRoundingModeRTEFloat32,
      .rounds_to_even64 = rounding_apart && floats.shaderRoundingModeRTEFloat64 && features.float64,
      .may_regroup = false,
      .most_work = most_work_of(chain.get().properties.deviceType),
  };
}

vk::raii::Instance make_instance() {
  const vk::raii::Context context(open_loader());
  const uint32_t version = context.getDispatcher()->vkEnumerateInstanceVersion != nullptr
                               ? context.enumerateInstanceVersion()
                               : VK_API_VERSION_1_0;
  if (version < VK_API_VERSION_1_2) {
    throw DeviceError(
        message("Vulkan 1.2 is missing: the loader has only {}", version_text(version)));
  }
  const vk::ApplicationInfo application{.pEngineName = "weft", .apiVersion = kNewestVersion};
  vk::InstanceCreateInfo info{.pApplicationInfo = &application};
  const char* const portability = vk::KHRPortabilityEnumerationExtensionName;
  if (lists(context.enumerateInstanceExtensionProperties(), portability)) {
    info.flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &portability;
  }
  return {context, info};
}

int rank(const vk::raii::PhysicalDevice& physical) {
  using enum vk::PhysicalDeviceType;
  static constexpr std::array kBestFirst = {eDiscreteGpu, eIntegratedGpu, eVirtualGpu, eOther,
                                            eCpu};
  return std::ranges::find(kBestFirst, physical.getProperties().deviceType) - kBestFirst.begin();
}

std::vector<Card> cards_of(const vk::raii::Instance& instance) {
  std::vector<vk::raii::PhysicalDevice> physicals = instance.enumeratePhysicalDevices();
  std::ranges::stable_sort(physicals, {}, rank);
  std::vector<Card> cards;
  std::string missing = "no Vulkan driver has a device";
  for (const vk::raii::PhysicalDevice& physical : physicals) {
    const vk::PhysicalDeviceProperties properties = physical.getProperties();
    const auto families = physical.getQueueFamilyProperties();
    const auto family = std::ranges::find_if(families, computes);
    if (family == families.end()) continue;
    if (properties.apiVersion < VK_API_VERSION_1_2) {
      missing = message("Vulkan 1.2 is missing: {} has only {}", properties.deviceName.data(),
                        version_text(properties.apiVersion));
      continue;
    }
    const auto extensions = physical.enumerateDeviceExtensionProperties();
    OwnFeatures supported(properties.apiVersion >= VK_API_VERSION_1_3,
                          lists(extensions, vk::KHRCooperativeMatrixExtensionName),
                          lists(extensions, vk::KHRShaderBfloat16ExtensionName));
    (*physical).getFeatures2(&supported.chain, *physical.getDispatcher());
    // What `connect` would not ask for.
    supported.version12.timelineSemaphore = false;
    supported.version12.vulkanMemoryModel &= supported.version12.vulkanMemoryModelDeviceScope;
    cards.push_back(describe_card(*instance, *physical, family - families.begin(), kNewestVersion,
                                  supported.chain));
  }
  if (cards.empty()) throw DeviceError(missing);
  return cards;
}

}  // namespace

std::vector<Card> find_cards() try {
  vk::raii::Instance instance = make_instance();
  std::vector<Card> cards = cards_of(instance);
  instance.release();
  return cards;
} catch (const vk::IncompatibleDriverError&) {
  throw DeviceError("a Vulkan driver is missing: the loader found none");
} catch (const vk::SystemError& error) {
  throw DeviceError(message("no Vulkan driver has a device ({})", error.what()));
}

Connection connect(const Card& card) try {
  const PhysicalDevice physical(card.instance, card.physical_device);
  const Capabilities& wanted = card.capabilities;
  const bool has_subgroups = wanted.subgroup_size > 0;
  const bool has_bfloat16 = wanted.bfloat16_matrices.has_value();
  const bool has_matrices = wanted.float16_matrices || has_bfloat16;
  OwnFeatures enabled(has_subgroups, has_matrices, has_bfloat16);
  enabled.chain.features = {.shaderFloat64 = wanted.float64, .shaderInt64 = wanted.int64};
  enabled.version12.bufferDeviceAddress = wanted.has_addresses;
  enabled.version12.shaderFloat16 = wanted.float16_matrices.has_value();
  enabled.version12.vulkanMemoryModel = has_matrices;
  enabled.version12.vulkanMemoryModelDeviceScope = has_matrices;
  enabled.version13.subgroupSizeControl = enabled.version13.computeFullSubgroups = true;
  enabled.matrices.cooperativeMatrix = true;
  enabled.bfloat16.shaderBFloat16Type = enabled.bfloat16.shaderBFloat16CooperativeMatrix = true;

  std::vector<const char*> extensions;
  if (has_matrices) extensions.push_back(vk::KHRCooperativeMatrixExtensionName);
  if (has_bfloat16) extensions.push_back(vk::KHRShaderBfloat16ExtensionName);
  if (lists(physical->enumerateDeviceExtensionProperties(), kPortabilitySubset)) {
    extensions.push_back(kPortabilitySubset);
  }
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue{
      .queueFamilyIndex = card.queue_family, .queueCount = 1, .pQueuePriorities = &priority};
  vk::raii::Device device(physical.device,
                          {.pNext = &enabled.chain,
                           .queueCreateInfoCount = 1,
                           .pQueueCreateInfos = &queue,
                           .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                           .ppEnabledExtensionNames = extensions.data()});
  VkQueue handle = *device.getQueue(card.queue_family, 0);
  return {.device = device.release(), .queue = handle, .queue_mutex = nullptr, .owned = true};
} catch (const vk::SystemError& error) {
  throw DeviceError(message("cannot open {} ({})", card.name, error.what()));
}

Card describe_card(VkInstance instance, VkPhysicalDevice physical_device, uint32_t queue_family,
                   uint32_t api_version, const VkPhysicalDeviceFeatures2* enabled) {
  const PhysicalDevice physical(instance, physical_device);
  const vk::PhysicalDeviceProperties properties = physical->getProperties();
  const std::string name = properties.deviceName;
  const uint32_t version = std::min(api_version, properties.apiVersion);
  if (version < VK_API_VERSION_1_2) {
    throw ValueError(message("needs Vulkan 1.2, but api_version and {} allow only {}", name,
                             version_text(version)));
  }
  const auto families = physical->getQueueFamilyProperties();
  if (queue_family >= families.size() || !computes(families[queue_family])) {
    throw ValueError(message("{} has no queue family {} that computes", name, queue_family));
  }
  const Features features = enabled != nullptr ? features_in(*enabled) : Features();
  Capabilities capabilities =
      chosen_profile() == "minimal" ? Capabilities() : capabilities_of(physical, version, features);
  if (chosen_profile() == "card") capabilities.step = Capabilities().step;
  capabilities.needs_queue_family_scope = features.lacks_device_scope;
  return {.instance = instance,
          .physical_device = physical_device,
          .queue_family = queue_family,
          .name = name,
          .capabilities = capabilities,
          .has_timeline_semaphores = features.timeline_semaphores,
          .is_software = properties.deviceType == vk::PhysicalDeviceType::eCpu};
}

}  // namespace weft::detail::gpu::vulkan

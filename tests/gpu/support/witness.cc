// A Vulkan layer that appends what the validation layer says to the file $WEFT_VALIDATION_LOG.
// That layer's own log would not do: each process empties the file, and says so on standard output.

#include <vulkan/vk_layer.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

namespace {

PFN_vkGetInstanceProcAddr next_layer = nullptr;
std::mutex mutex;
auto* const messengers = new std::map<VkInstance, VkDebugUtilsMessengerEXT>;

#define WEFT_NEXT(instance, function) \
  reinterpret_cast<PFN_##function>(next_layer(instance, #function))

VkBool32 record(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                const VkDebugUtilsMessengerCallbackDataEXT* data, void*) {
  std::FILE* log = std::fopen(std::getenv("WEFT_VALIDATION_LOG"), "a");
  if (log == nullptr) std::abort();
  std::fprintf(log, "[%s] %s\n", data->pMessageIdName, data->pMessage);
  std::fclose(log);
  return VK_FALSE;
}

constexpr VkDebugUtilsMessengerCreateInfoEXT kMessenger = {
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .pNext = nullptr,
    .flags = 0,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                   VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                   VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
    .pfnUserCallback = record,
    .pUserData = nullptr};

VkResult create_instance(const VkInstanceCreateInfo* given, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  const std::lock_guard lock(mutex);
  auto* link = static_cast<VkLayerInstanceCreateInfo*>(const_cast<void*>(given->pNext));
  while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
         link->function != VK_LAYER_LINK_INFO) {
    link = static_cast<VkLayerInstanceCreateInfo*>(const_cast<void*>(link->pNext));
  }
  next_layer = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;

  std::vector extensions(given->ppEnabledExtensionNames,
                         given->ppEnabledExtensionNames + given->enabledExtensionCount);
  extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  // This one listens while the instance is made and destroyed.
  VkDebugUtilsMessengerCreateInfoEXT messenger = kMessenger;
  messenger.pNext = given->pNext;
  VkInstanceCreateInfo info = *given;
  info.pNext = &messenger;
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();
  const VkResult result = WEFT_NEXT(nullptr, vkCreateInstance)(&info, allocator, instance);
  if (result != VK_SUCCESS) return result;
  return WEFT_NEXT(*instance, vkCreateDebugUtilsMessengerEXT)(*instance, &kMessenger, nullptr,
                                                              &(*messengers)[*instance]);
}

void destroy_instance(VkInstance instance, const VkAllocationCallbacks* allocator) {
  const std::lock_guard lock(mutex);
  WEFT_NEXT(instance, vkDestroyDebugUtilsMessengerEXT)
  (instance, messengers->extract(instance).mapped(), nullptr);
  WEFT_NEXT(instance, vkDestroyInstance)(instance, allocator);
}

}  // namespace

extern "C" PFN_vkVoidFunction weft_witness(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkCreateInstance") return reinterpret_cast<PFN_vkVoidFunction>(create_instance);
  if (wanted == "vkDestroyInstance") return reinterpret_cast<PFN_vkVoidFunction>(destroy_instance);
  if (wanted == "vkGetInstanceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(weft_witness);
  return next_layer(instance, name);
}

#include "weft/gpu/vulkan/loader.h"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>

#include "weft/array/types/message.h"

namespace weft::detail::gpu::vulkan {
namespace {

// Written only while the process has one thread.
bool inherited = false;
constinit std::atomic<bool> opened = false;

[[maybe_unused]] const int kRegistered =
    pthread_atfork(nullptr, nullptr, [] { inherited = opened; });

}  // namespace

PFN_vkGetInstanceProcAddr open_loader() {
  check_not_inherited();
  static const auto entry = [] {
    void* library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    void* symbol = library != nullptr ? dlsym(library, "vkGetInstanceProcAddr") : nullptr;
    if (symbol == nullptr) {
      throw DeviceError(message("the Vulkan loader is missing ({})", dlerror()));
    }
    opened = true;
    return reinterpret_cast<PFN_vkGetInstanceProcAddr>(symbol);
  }();
  return entry;
}

bool loader_is_inherited() { return inherited; }

void check_not_inherited() {
  if (inherited) throw DeviceError("a Vulkan device cannot be used in the child of a fork");
}

}  // namespace weft::detail::gpu::vulkan

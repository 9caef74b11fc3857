#include "weft/array/runtime/gpu_registry.h"
#include "weft/gpu/vulkan/lister.h"

namespace weft::detail::gpu::vulkan {
namespace {

// Ahead of ordinary initialisers, since a global array may ask for a GPU.
[[gnu::constructor(101)]] void register_lister() { gpu_listers().push_back(list_backends); }

}  // namespace
}  // namespace weft::detail::gpu::vulkan

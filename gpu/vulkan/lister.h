#pragma once

#include <vector>

#include "weft/array/schedule/backend.h"

namespace weft::detail::gpu::vulkan {

// A GpuLister. It gives the same back ends each time, but a new one in place of one that was lost.
std::vector<Backend*> list_backends();

}  // namespace weft::detail::gpu::vulkan

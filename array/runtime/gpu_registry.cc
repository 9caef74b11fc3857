#include "weft/array/runtime/gpu_registry.h"

namespace weft::detail {

std::vector<GpuLister>& gpu_listers() {
  static auto* const listers = new std::vector<GpuLister>;
  return *listers;
}

}  // namespace weft::detail

#pragma once

#include <cstdint>
#include <vector>

#include "weft/gpu/runtime/command_list.h"

namespace weft::detail::gpu {

// The arena of a command list. It is split into slabs, each of which holds one temporary at a time,
// since WebGPU lets no dispatch both read and write a buffer, and a device limits their size.
struct Slabs {
  static constexpr int kUnused = -1;

  explicit Slabs(const CommandList& list);

  std::vector<int64_t> bytes;  // Of each slab.
  std::vector<int> of;         // For each buffer: its slab; or kUnused, as for one that is given.
};

}  // namespace weft::detail::gpu

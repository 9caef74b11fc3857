#pragma once

#include <cstdint>
#include <optional>

#include "weft/gpu/ir/shader.h"

namespace weft::detail::gpu {

// What a device lets shaders do. The defaults are the least that Vulkan and WebGPU promise.
struct Capabilities {
  int threads = 128;  // In a group: 128 or 256.
  // The neighbouring elements that a thread should take at a time: four, for wide accesses; or one,
  // where the device makes its vectors out of threads.
  int step = 4;
  int shared_bytes = 16 << 10;
  int bindings = 4;                   // Storage buffers in one dispatch.
  int64_t binding_bytes = 128 << 20;  // The longest range of one.
  int64_t binding_alignment = 256;    // Of the start of that range; at least 16.
  bool has_addresses = false;        // Shaders find weft's own buffers by address, with no binding.
  int64_t buffer_bytes = 128 << 20;  // The largest array. Only an address reaches past a binding.
  int subgroup_size = 0;             // Zero without kShuffleXor in full subgroups of one size.
  // What a subgroup can multiply at once, with sums in float32.
  std::optional<MatrixShape> float16_matrices = std::nullopt;
  std::optional<MatrixShape> bfloat16_matrices = std::nullopt;
  bool int64 = false;
  bool float64 = false;
  bool keeps_special_values = false;  // NaN, infinities and signed zeros follow IEEE 754.
  // If not, the driver's `finish` only submits, and a call that would wait is a DeviceError.
  bool can_wait = true;
  bool keeps_subnormals32 = false;  // Whether the shader can ask that they are not flushed.
  bool keeps_subnormals64 = false;
  bool rounds_to_even32 = false;  // Whether it can ask for that; devices mostly do so unasked.
  bool rounds_to_even64 = false;
  bool may_regroup = true;  // Its compiler may reorder float arithmetic, as Metal's does.
  // The device was made with the Vulkan memory model, and without its device scope.
  bool needs_queue_family_scope = false;
  // The arithmetic, in multiply-adds, that a slow device of its kind does in under a second. A
  // watchdog resets a device whose batch takes two.
  int64_t most_work = int64_t{1} << 34;
};

}  // namespace weft::detail::gpu

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "weft/array/schedule/backend.h"

namespace weft::detail::cpu {

// Where one run of a pass finds place zero of an argument's layout. Null for an Iota.
using Address = std::byte*;

// All that a kernel with these buffers moves.
inline int64_t footprint_of(std::span<const Binding> buffers) {
  int64_t bytes = 0;
  for (const Binding& binding : buffers) {
    // Each slice of an input stands for all of its buffer.
    const bool is_repeated =
        binding.bytes == binding.buffer->bytes() &&
        &*std::ranges::find(buffers, binding.buffer, &Binding::buffer) != &binding;
    if (!is_repeated) bytes += binding.bytes;
  }
  return bytes;
}

// Of one of a kernel's buffers, or of kNoBuffer.
inline Address address_of(int buffer, std::span<const Binding> buffers) {
  return buffer == kNoBuffer ? nullptr : buffers[buffer].buffer->data() + buffers[buffer].offset;
}

// One for each of a pass's arguments, and one for each of its outputs.
struct Addresses {
  // The first output's.
  Address output() const { return outputs[0]; }

  // Whether an output is the memory of an argument.
  bool is_in_place() const {
    return std::ranges::find_first_of(outputs, arguments) != outputs.end();
  }

  std::span<const Address> arguments;
  std::span<const Address> outputs;
  // How much memory goes through the caches before the outputs are next read.
  int64_t footprint = 0;
  // False while the kernel as a whole may yet earn code, which that of one pass would not outlast.
  bool may_generate = true;
};

}  // namespace weft::detail::cpu

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "weft/array/schedule/backend.h"

namespace weft::detail::cpu {

// Where one run of a pass finds place zero of an argument's layout.
struct Address {
  std::byte* data;  // Null for an Iota.
  // How much memory goes through the caches before it is next read.
  int64_t footprint;
};

// Of one of a kernel's buffers, or of kNoBuffer.
inline Address address_of(int buffer, std::span<const Binding> buffers) {
  if (buffer == kNoBuffer) return {};
  const Binding& binding = buffers[buffer];
  return {binding.buffer->data() + binding.offset, binding.bytes};
}

// One for each of a pass's arguments, and one for each of its outputs.
struct Addresses {
  // The first output's.
  std::byte* output() const { return outputs[0].data; }

  std::span<const Address> arguments;
  std::span<const Address> outputs;
  // False while the kernel as a whole may yet earn code, which that of one pass would not outlast.
  bool may_generate = true;
};

}  // namespace weft::detail::cpu

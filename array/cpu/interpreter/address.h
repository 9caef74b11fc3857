#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft::detail::cpu {

// From this size on, an array is taken to be in no cache.
inline constexpr int64_t kFarBytes = 8 << 20;

// Where one run of a pass finds place zero of an argument's layout.
struct Address {
  std::byte* data;  // Null for an Iota.
  // How much memory goes through the caches along with it: its whole array, or a band of that which
  // has just been used.
  int64_t footprint;
};

// One for each of a pass's arguments, and one for each of its outputs.
struct Addresses {
  // The first output's.
  std::byte* output() const { return outputs[0].data; }

  std::span<const Address> arguments;
  std::span<const Address> outputs;
};

}  // namespace weft::detail::cpu

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace weft::detail::cpu::codegen {

// The most elements that generated code takes through an op together.
inline constexpr int kMostLanes = 64;

// The start of the memory that generated code works in. Its parameters follow, and then the values
// that do not fit in registers. It uses no other stack, and holds no address.
struct Frame {
  static constexpr int kSlots = 4;
  static constexpr int kSlotBytes = kMostLanes * 8;

  intptr_t* parameters() { return reinterpret_cast<intptr_t*>(this + 1); }

  // What it hands to a callback, and gets back.
  alignas(64) std::byte slots[kSlots][kSlotBytes];
  // Runs one of the program's callbacks, and returns whether that succeeded.
  bool (*call)(Frame* frame, int callback);
  void* caller;
  const void* context;  // For the callbacks.
};

// Work that generated code leaves to C++. If it throws, the code stops.
using Callback = std::function<void(Frame&)>;

// Generated code. It returns false if a callback failed.
using Entry = bool (*)(Frame* frame);

}  // namespace weft::detail::cpu::codegen

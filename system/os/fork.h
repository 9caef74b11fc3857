#pragma once

namespace weft::detail::os {

// What to call around each `fork`. Any may be null.
struct ForkHandlers {
  void (*before)() = nullptr;
  void (*in_parent)() = nullptr;
  void (*in_child)() = nullptr;
};

// Registers the handlers for the rest of the process. Returns whether that succeeded.
bool on_fork(const ForkHandlers& handlers);

}  // namespace weft::detail::os

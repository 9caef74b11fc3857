#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace weft::detail::os {

// Makes machine code executable, on pages of its own that are never writable at the same time. In
// WebAssembly the bytes are a module, and the result is the place of its function in the table.
// Null if the system refuses.
void* load_code(std::span<const uint8_t> bytes);
void unload_code(void* code, size_t bytes);

// Tells Linux's `perf` the name of some code, through the file /tmp/perf-PID.map.
void name_code(const void* code, size_t bytes, std::string_view name);

#ifdef __wasm__
// Only JavaScript can compile a module. Until it provides these, all code is refused.
struct ModuleLoader {
  void* (*load)(const uint8_t* bytes, size_t size) = nullptr;
  void (*unload)(void* function) = nullptr;
};
constinit inline ModuleLoader module_loader;
#endif

}  // namespace weft::detail::os

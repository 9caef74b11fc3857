#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace weft::detail::os {

struct LoadedCode {
  void* code;       // Null if it failed.
  bool is_refused;  // It failed by the system's policy, and not for lack of memory.
};

// Makes machine code executable, on pages of its own that are never writable at the same time. In
// WebAssembly the bytes are a module, and the code is the place of its function in the table.
LoadedCode load_code(std::span<const uint8_t> bytes);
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

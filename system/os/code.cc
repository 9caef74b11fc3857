#include "weft/system/os/code.h"

#ifndef __wasm__
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string>

#include "weft/system/os/memory.h"
#endif

namespace weft::detail::os {

#ifdef __wasm__

LoadedCode load_code(std::span<const uint8_t> bytes) {
  void* code =
      module_loader.load != nullptr ? module_loader.load(bytes.data(), bytes.size()) : nullptr;
  return {code, code == nullptr};
}

void unload_code(void* code, size_t) { module_loader.unload(code); }

void name_code(const void*, size_t, std::string_view) {}

#else

LoadedCode load_code(std::span<const uint8_t> bytes) {
  void* pages = map_zeros(bytes.size());
  if (pages == nullptr) return {nullptr, false};
  std::memcpy(pages, bytes.data(), bytes.size());
  if (mprotect(pages, bytes.size(), PROT_READ | PROT_EXEC) == 0) return {pages, false};
  const bool is_refused = errno != ENOMEM;
  unmap(pages, bytes.size());
  return {nullptr, is_refused};
}

void unload_code(void* code, size_t bytes) { unmap(code, bytes); }

void name_code(const void* code, size_t bytes, std::string_view name) {
  const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (file < 0) return;
  dprintf(file, "%zx %zx %.*s\n", reinterpret_cast<size_t>(code), bytes,
          static_cast<int>(name.size()), name.data());
  close(file);
}

#endif

}  // namespace weft::detail::os

#include "weft/system/os/memory.h"

#include <pthread.h>
#include <sys/mman.h>

#include <cstdlib>
#include <optional>

namespace weft::detail::os {
namespace {

constexpr size_t kPage = 4096;

// Not a thread_local object, which would be destroyed before the static ones.
std::optional<pthread_key_t> thread_memory_key() {
  static const auto key = []() -> std::optional<pthread_key_t> {
    pthread_key_t created{};
    if (pthread_key_create(&created, std::free) != 0) return std::nullopt;
    return created;
  }();
  return key;
}

// At start-up, since a fork during its initialisation would leave that locked in the child.
[[maybe_unused]] const bool kMadeEarly = thread_memory_key().has_value();

}  // namespace

void* map_zeros(size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

void unmap(void* pages, size_t bytes) { munmap(pages, bytes); }

void ask_for_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(data, bytes, MADV_HUGEPAGE);
#endif
}

std::byte* thread_memory() {
  const std::optional<pthread_key_t> key = thread_memory_key();
  if (!key) return nullptr;
  if (void* memory = pthread_getspecific(*key)) return static_cast<std::byte*>(memory);
  void* memory = std::aligned_alloc(kPage, kThreadMemoryBytes);
  if (pthread_setspecific(*key, memory) == 0) return static_cast<std::byte*>(memory);
  std::free(memory);
  return nullptr;
}

}  // namespace weft::detail::os

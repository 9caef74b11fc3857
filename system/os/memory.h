#pragma once

#include <cstddef>

namespace weft::detail::os {

#ifdef __wasm__
inline constexpr bool kHasVirtualMemory = false;
#else
inline constexpr bool kHasVirtualMemory = true;
#endif

// Pages that the system clears when they are first touched, or null.
void* map_zeros(size_t bytes);
void unmap(void* pages, size_t bytes);

// A hint, which a system without transparent huge pages ignores.
void ask_for_huge_pages(void* data, size_t bytes);

inline constexpr size_t kThreadMemoryBytes = size_t{2} << 20;

// A block of that size which belongs to this thread, aligned to a page, or null if memory is short.
// It is allocated on first use and freed when the thread ends. The main thread's lasts through
// static destruction.
std::byte* thread_memory();

}  // namespace weft::detail::os

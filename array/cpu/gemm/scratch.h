#pragma once

#include <cstddef>

namespace weft::detail::cpu {

inline constexpr size_t kScratchBytes = size_t{1} << 20;

// This thread's working memory, aligned to a page. It is allocated on first use and freed when the
// thread ends; the main thread's lasts through static destruction.
void* thread_scratch();

}  // namespace weft::detail::cpu

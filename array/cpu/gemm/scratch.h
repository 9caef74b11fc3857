#pragma once

#include <cstddef>

namespace weft::detail::cpu {

// The working memory that a product gives each thread, for packed panels and partial sums.
inline constexpr size_t kScratchBytes = size_t{1} << 20;

}  // namespace weft::detail::cpu

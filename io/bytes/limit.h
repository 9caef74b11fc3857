#pragma once

#include <unistd.h>

#include <cstdint>
#include <optional>

#include "weft/array/types/message.h"

namespace weft::detail::io {

// A reader's `max_bytes` option, which by default is the size of physical memory.
inline int64_t byte_limit(std::optional<Int> max_bytes) {
  const int64_t limit =
      max_bytes.value_or(int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE));
  if (limit < 0) throw ValueError(message("max_bytes must not be negative, got {}", limit));
  return limit;
}

}  // namespace weft::detail::io

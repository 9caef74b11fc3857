#pragma once

#include <cstdint>
#include <string_view>

#include "weft/array/array.h"
#include "weft/io/endpoints.h"

namespace weft::detail::io {

struct SourceText {
  Array owner;
  std::string_view text;
};

// All of the input, inflated if it is gzip, and without a byte order mark. A Fault if there is more
// than `max_bytes` of it, or if its first bytes show that it is not UTF-8 text.
SourceText read_text(const Input& input, int64_t max_bytes);

}  // namespace weft::detail::io

#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "weft/array/array.h"
#include "weft/io/endpoints.h"

namespace weft::detail::io {

struct SourceText {
  Array owner;
  std::string_view text;
};

// Says whether the first lines of a text are all that is needed of it.
using IsEnough = std::function<bool(std::string_view lines)>;

// The input, inflated if it is gzip, and without a byte order mark. Given `is_enough`, plain text
// may be read only in part. A Fault if more than `max_bytes` of it are needed, or if its first
// bytes show that it is not UTF-8 text.
SourceText read_text(const Input& input, int64_t max_bytes, const IsEnough& is_enough);

}  // namespace weft::detail::io

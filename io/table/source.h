#pragma once

#include <string_view>

#include "weft/array/array.h"
#include "weft/io/endpoints.h"
#include "weft/io/text_options.h"

namespace weft::detail::io {

struct SourceText {
  Array owner;
  std::string_view text;
};

// The input, inflated if it is gzip, and without a byte order mark. With `max_rows`, plain text may
// be read only in part. A Fault if it needs more than `max_bytes`, or does not start as UTF-8 does.
SourceText read_text(const Input& input, const LoadtxtOptions& options);

}  // namespace weft::detail::io

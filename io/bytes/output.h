#pragma once

#include <cstdint>

#include "weft/io/endpoints.h"
#include "weft/system/bytes.h"

namespace weft::detail::io {

// Sends what `produce` writes to `output`, or throws an IoError that names it. A vector starts with
// room for `expected_size` bytes.
void write_output(const Output& output, int64_t expected_size, const Producer& produce);

}  // namespace weft::detail::io

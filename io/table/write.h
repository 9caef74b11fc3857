#pragma once

#include "weft/array/array.h"
#include "weft/io/endpoints.h"
#include "weft/io/text_options.h"

namespace weft::detail::io {

// `savetxt` of an array with two axes. Any error but the output's own comes before the first byte.
void write_table(const Output& output, const Array& table, const SavetxtOptions& options);

}  // namespace weft::detail::io

#pragma once

#include <vector>

#include "weft/array/array.h"

namespace weft::detail::io {

// The entries in the order of every file: by the bytes of their keys. A key that is repeated or is
// not UTF-8 is a ValueError.
std::vector<const NamedArray*> sorted_by_key(const Named& arrays);

}  // namespace weft::detail::io

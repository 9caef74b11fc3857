#include "weft/io/format/keys.h"

#include <algorithm>

#include "weft/array/types/message.h"
#include "weft/system/unicode.h"

namespace weft::detail::io {

std::vector<const NamedArray*> sorted_by_key(const Named& arrays) {
  std::vector<const NamedArray*> sorted;
  for (const NamedArray& entry : arrays.entries()) {
    if (!is_utf8(entry.key)) throw ValueError(message("the key {} is not UTF-8", quote(entry.key)));
    sorted.push_back(&entry);
  }
  std::ranges::sort(sorted, {}, &NamedArray::key);
  const auto repeated = std::ranges::adjacent_find(sorted, {}, &NamedArray::key);
  if (repeated != sorted.end()) {
    throw ValueError(message("the key {} is repeated", quote((*repeated)->key)));
  }
  return sorted;
}

}  // namespace weft::detail::io

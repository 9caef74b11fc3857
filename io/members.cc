#include "weft/io/members.h"

#include <string>
#include <utility>
#include <vector>

namespace weft {

const Named& detail::named_arrays_of(const Members& members) { return members.named_; }

Named Members::numbered(const Arrays& arrays) {
  std::vector<NamedArray> entries;
  for (const ArrayLike& array : arrays.items()) {
    entries.push_back({"arr_" + std::to_string(entries.size()), array});
  }
  return {std::move(entries)};
}

}  // namespace weft

#pragma once

#include <concepts>
#include <initializer_list>

#include "weft/array/array.h"

namespace weft {

class Members;

namespace detail {

const Named& named_arrays_of(const Members& members);

}  // namespace detail

// The contents of an archive: named arrays, as in `{{"w", w}, {"b", b}}` or a map, or a list of
// arrays, which get the keys `arr_0`, `arr_1`, ...
class Members {
 public:
  Members() = default;
  Members(std::initializer_list<NamedArray> entries) : named_(entries) {}
  Members(std::initializer_list<ArrayLike> arrays) : named_(numbered(arrays)) {}
  template <std::convertible_to<Named> Pairs>
  Members(const Pairs& pairs) : named_(pairs) {}
  template <std::convertible_to<Arrays> List>
  Members(const List& arrays) : named_(numbered(arrays)) {}

 private:
  friend const Named& detail::named_arrays_of(const Members& members);

  static Named numbered(const Arrays& arrays);

  Named named_ = std::vector<NamedArray>();
};

}  // namespace weft

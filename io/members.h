#pragma once

#include <concepts>
#include <initializer_list>

#include "weft/array/array.h"

namespace weft {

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

  const Named& named() const { return named_; }

 private:
  static Named numbered(const Arrays& arrays);

  Named named_ = std::vector<NamedArray>();
};

}  // namespace weft

#pragma once

#include <vector>

#include "weft/array/array.h"

namespace weft {

// An argument with an entry for each axis: a list, whose entries may differ in shape, a vector of
// arrays, or an array, whose entries are its rows.
class PerAxis : public ArrayLike {
 public:
  using ArrayLike::ArrayLike;
  PerAxis(const ArrayLike& value) : ArrayLike(value) {}
  PerAxis(const std::vector<Array>& arrays)
      : ArrayLike(std::vector<ArrayLike>(arrays.begin(), arrays.end())) {}

  // Whether this is a number or a 0-d array, which has no entries.
  bool is_scalar() const { return if_list() == nullptr && array().ndim() == 0; }

  // How many entries there are.
  int64_t size() const { return if_list() != nullptr ? std::ssize(*if_list()) : array().shape(0); }

  // Entry `i`, where 0 <= i < size().
  ArrayLike operator[](int64_t i) const {
    return if_list() != nullptr ? (*if_list())[static_cast<size_t>(i)] : ArrayLike(array()(i));
  }
};

}  // namespace weft

#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array/array.h"
#include "weft/ops/math/per_axis.h"

// Functions that turn values into int64 positions.
namespace weft {

struct SearchSortedOptions {
  KeywordsOnly _ = KeywordsOnly();
  OptionalArray sorter = none;  // The indices that sort `a`, if it is not sorted.
};

// Where each of `v` would be inserted in the ascending vector `a`: before the elements that equal
// it if `side` is "left", after them if it is "right".
Array searchsorted(const ArrayLike& a, const ArrayLike& v, std::string_view side = "left",
                   const SearchSortedOptions& options = {});

struct DigitizeOptions {
  KeywordsOnly _ = KeywordsOnly();
  bool right = false;  // A bin holds its larger edge, rather than its smaller.
};

// The bin of each element of `x`, where bin `i` ends at `bins[i]`. The edges ascend or descend.
Array digitize(const ArrayLike& x, const ArrayLike& bins, const DigitizeOptions& options = {});

// What becomes of an index out of range: "raise", "wrap" or "clip", or a list with one for each
// axis.
class IndexModes {
 public:
  template <std::convertible_to<std::string_view> Name>
  IndexModes(const Name& mode) : names_{std::string(mode)}, is_scalar_(true) {}
  IndexModes(std::initializer_list<std::string_view> modes) : names_(modes.begin(), modes.end()) {}
  IndexModes(std::vector<std::string> modes) : names_(std::move(modes)) {}

  bool is_scalar() const { return is_scalar_; }
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<std::string> names_;
  bool is_scalar_ = false;
};

// The positions, in C order, of the elements of an array of shape `dims` that have these indices.
Array ravel_multi_index(const PerAxis& multi_index, const Ints& dims,
                        const IndexModes& mode = "raise");

}  // namespace weft

// The overloads that leave out arguments.
#include "weft/ops/math/generated/search.inc"  // IWYU pragma: export

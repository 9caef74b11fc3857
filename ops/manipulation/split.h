#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "weft/array/array.h"

// Several views from one array. `indices_or_sections` is either a number of parts, as in
// `split(x, 3)`, or a list of the positions to cut at, as in `split(x, {3})`.
namespace weft {
namespace detail {

void check_unpacked_count(size_t given, size_t expected);

}  // namespace detail

// Cuts `ary` along `axis`. A number of parts must divide the extent.
std::vector<Array> split(const ArrayLike& ary, const Ints& indices_or_sections, Int axis = 0);

// As `split`, but a number of parts need not divide the extent: the first parts are one longer.
std::vector<Array> array_split(const ArrayLike& ary, const Ints& indices_or_sections, Int axis = 0);

// `split` along the second axis, or the only axis of a vector.
std::vector<Array> hsplit(const ArrayLike& ary, const Ints& indices_or_sections);

// `split` along the first of at least two axes.
std::vector<Array> vsplit(const ArrayLike& ary, const Ints& indices_or_sections);

// `split` along the third axis.
std::vector<Array> dsplit(const ArrayLike& ary, const Ints& indices_or_sections);

struct UnstackOptions {
  KeywordsOnly _ = KeywordsOnly();
  Int axis = 0;
};

// The slices along an axis, without that axis: the inverse of `stack`.
std::vector<Array> unstack(const ArrayLike& x, const UnstackOptions& options = {});

// Exactly `N` arrays, for a structured binding: `auto [q, k, v] = unpack<3>(split(qkv, 3, -1))`.
// Any other number is a ValueError.
template <size_t N>
std::array<Array, N> unpack(std::vector<Array> arrays) {
  detail::check_unpacked_count(arrays.size(), N);
  std::array<Array, N> unpacked;
  std::move(arrays.begin(), arrays.end(), unpacked.begin());
  return unpacked;
}

}  // namespace weft

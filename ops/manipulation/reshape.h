#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "weft/array/array.h"

// The same elements in the same order, under another shape.
namespace weft {
namespace detail {

template <class List>
concept ArrayList = std::same_as<Element<List>, Array>;

std::vector<Array> map_arrays(Array (*function)(const ArrayLike&), const Arrays& arrays);

}  // namespace detail

// The elements of `a`, in C order, under `shape`. One extent may be -1, and is then inferred.
Array reshape(const ArrayLike& a, const Ints& shape);

// The elements of `a`, in C order, as a vector.
Array ravel(const ArrayLike& a);

// `a` with new axes of extent one, at the given positions of the result.
Array expand_dims(const ArrayLike& a, const Ints& axis);

// `a` without the given axes, which must have extent one; with no axis, without all that have.
Array squeeze(const ArrayLike& a, const Axes& axis = none);

// `a` with at least one axis.
Array atleast_1d(const ArrayLike& a);

// `a` with at least two axes: a vector becomes a row.
Array atleast_2d(const ArrayLike& a);

// `a` with at least three axes: (n,) becomes (1, n, 1), and (m, n) becomes (m, n, 1).
Array atleast_3d(const ArrayLike& a);

// The same for each array of a list, such as `{a, b}`. Braces that hold numbers are one array.
template <detail::ArrayList List = std::initializer_list<Array>>
std::vector<Array> atleast_1d(const List& arrays) {
  return detail::map_arrays(atleast_1d, arrays);
}
template <detail::ArrayList List = std::initializer_list<Array>>
std::vector<Array> atleast_2d(const List& arrays) {
  return detail::map_arrays(atleast_2d, arrays);
}
template <detail::ArrayList List = std::initializer_list<Array>>
std::vector<Array> atleast_3d(const List& arrays) {
  return detail::map_arrays(atleast_3d, arrays);
}

// The same for each of several arguments.
template <std::convertible_to<ArrayLike>... Rest>
std::vector<Array> atleast_1d(const ArrayLike& a, const ArrayLike& b, const Rest&... rest) {
  return {atleast_1d(a), atleast_1d(b), atleast_1d(rest)...};
}
template <std::convertible_to<ArrayLike>... Rest>
std::vector<Array> atleast_2d(const ArrayLike& a, const ArrayLike& b, const Rest&... rest) {
  return {atleast_2d(a), atleast_2d(b), atleast_2d(rest)...};
}
template <std::convertible_to<ArrayLike>... Rest>
std::vector<Array> atleast_3d(const ArrayLike& a, const ArrayLike& b, const Rest&... rest) {
  return {atleast_3d(a), atleast_3d(b), atleast_3d(rest)...};
}

// The number of elements, or the product of the extents of the given axes.
int64_t size(const ArrayLike& a, const Axes& axis = none);

}  // namespace weft

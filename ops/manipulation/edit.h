#pragma once

#include <concepts>
#include <optional>
#include <string_view>

#include "weft/array/array.h"

// Removing and adding slices along an axis or, with none, elements of the flattened array.
namespace weft {
namespace detail {

// The indices that `range` stands for along that axis of `arr`, on the CPU.
Array positions_in(const ArrayLike& arr, const Slice& range, std::optional<Int> axis);

}  // namespace detail

// `arr` without the slices that `obj` names: an index, several, a mask or a `slice`. This is
// NumPy's `delete`, and has that name in JavaScript and `weft call`. With several indices or a mask
// in an array, the shape depends on data.
Array delete_(const ArrayLike& arr, const ArrayLike& obj, std::optional<Int> axis = none);
template <std::same_as<Slice> Range>
Array delete_(const ArrayLike& arr, const Range& obj, std::optional<Int> axis = none) {
  return delete_(arr, detail::positions_in(arr, obj, axis), axis);
}

// `arr` with `values`, cast to its dtype, before the slices that `obj` names. One index may take
// any number of slices. For a lone number, the first axis of `values` counts them.
Array insert(const ArrayLike& arr, const ArrayLike& obj, const ArrayLike& values,
             std::optional<Int> axis = none);
template <std::same_as<Slice> Range>
Array insert(const ArrayLike& arr, const Range& obj, const ArrayLike& values,
             std::optional<Int> axis = none) {
  return insert(arr, detail::positions_in(arr, obj, axis), values, axis);
}

// `filt` without the slices of zeros at its front, for "f", and at its back, for "b". Here no axis
// means each of them.
Array trim_zeros(const ArrayLike& filt, std::string_view trim = "fb", const Axes& axis = none);

}  // namespace weft

#pragma once

#include <concepts>
#include <functional>
#include <utility>
#include <vector>

#include "weft/array/array.h"

// Functions that call a function of yours. It may return an array or a number.
namespace weft {

// One entry of `piecewise`'s list: a function of an array, or a number.
class Piece {
 public:
  template <std::invocable<const Array&> Function>
  Piece(Function function) : function_(std::move(function)) {}
  // Picks the plain form from the overloads of a name such as `np::sin`.
  Piece(Array (*function)(const ArrayLike&)) : function_(function) {}
  template <detail::Number N>
  Piece(N number) : function_([number](const Array&) { return number; }) {}

  ArrayLike operator()(const Array& x) const { return function_(x); }

 private:
  std::function<ArrayLike(const Array&)> function_;
};

// Calls `func1d` on each line of `arr` along `axis`, whose place the axes of the results take.
// The first result fixes their shape and dtype.
Array apply_along_axis(const std::function<ArrayLike(const Array&)>& func1d, Int axis,
                       const ArrayLike& arr);

// Replaces `a` with `func(a, axis)` for each of `axes` in turn. If `func` drops the axis, it is put
// back with extent one.
Array apply_over_axes(const std::function<ArrayLike(const Array&, int)>& func, const ArrayLike& a,
                      const Ints& axes);

// In the dtype of `x`, the piece of the last true condition; elsewhere 0, or one extra piece.
// A function gets the elements that its condition picks. Under `jit` and `vmap`, one that is not
// made of elementwise operations is a TraceError.
Array piecewise(const ArrayLike& x, const Arrays& condlist, const std::vector<Piece>& funclist);

}  // namespace weft

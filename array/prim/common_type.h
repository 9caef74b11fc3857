#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "weft/array/array_like.h"
#include "weft/array/types/promotion.h"

// How the arguments of a function meet in one dtype. Numbers and braces go straight to it, and
// never by way of a narrower one.
namespace weft::detail::prim {

// Adds an operand to a promotion. A number is weak.
Promotion& include(Promotion& promotion, const ArrayLike& operand);

// The same for a function that makes an array of a number first, as `dot` and `append` do.
Promotion& include_as_array(Promotion& promotion, const ArrayLike& operand);

// Says that an operand of that integer dtype has axes. One of 64 bits then gives float64, as in
// NumPy. One without them is a count, which should widen nothing.
void include_axes(Promotion& promotion, DType dtype, Device device);

template <class... Operands>
Promotion promotion_of(const Operands&... operands) {
  Promotion promotion;
  (include(promotion, operands), ...);
  return promotion;
}

Promotion promotion_of_arrays(const Arrays& operands);

// The dtype of `x.array()`.
inline DType dtype_of(const ArrayLike& x) { return promotion_of(x).result(); }

// The dtype of `x` if it is a float, and else the float that a function of it gives.
inline DType float_for(const ArrayLike& x) { return promotion_of(x).at_least_float().result(); }

// `x.array()`, except that floats which have no dtype yet take `floats`, if that is a float.
Array as_array(const ArrayLike& x, DType floats);

// `as_array` of each, for the dtype that they share.
std::vector<Array> as_arrays(const Arrays& operands);

// The dtype of a ufunc's result, or of a comparison's operands, given its `dtype` argument.
DType computing_dtype(ScalarOp op, std::initializer_list<const ArrayLike*> operands,
                      std::optional<DType> requested);

// For a function whose terms may cancel, so that rounding an operand could change the result by
// far more than its own rounding. If float32 would round one, the function works in float64.
//
//   const CommonType type(Arrays{a, b});
//   return type.round(matmul(type.operand(a), type.operand(b)));
class CommonType {
 public:
  explicit CommonType(const Promotion& promotion);
  explicit CommonType(const Arrays& operands) : CommonType(promotion_of_arrays(operands)) {}

  DType result() const { return result_; }
  DType working() const { return working_; }

  // `x` in the working dtype, by `convert_exactly` if the device has no float64.
  Array operand(const ArrayLike& x) const;

  // The same for floats that have no dtype yet. Anything else keeps its own.
  Array typed(const ArrayLike& x) const;

  // `x` in the dtype of the result, by `narrow_checked`.
  Array round(const Array& x) const;

  // `function(typed(x))`, rounded if it is in the working dtype and none was `requested`.
  template <class Function>
  Array apply(const ArrayLike& x, std::optional<DType> requested, const Function& function) const {
    const Array result = function(typed(x));
    return requested || result.dtype() != working_ ? result : round(result);
  }

 private:
  DType result_;
  DType working_;
  bool lacks_digits_ = false;
};

// For a function of one operand, whose elements cancel or compete. `unrounded` is `x.array()`,
// except that a list is made as by `CommonType::typed`. `round_for` brings what was computed from
// that back to the dtype that `x.array()` would have given.
Array unrounded(const ArrayLike& x);
Array round_for(const ArrayLike& x, Array result);

// Both around `function`. A result whose dtype was `requested` is not rounded.
template <class Function>
Array rounding_once(const ArrayLike& x, std::optional<DType> requested, const Function& function) {
  Array result = function(unrounded(x));
  if (requested) return result;
  return round_for(x, std::move(result));
}

}  // namespace weft::detail::prim

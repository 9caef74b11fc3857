#pragma once

#include <initializer_list>

#include "weft/array/array_like.h"
#include "weft/array/prim/map.h"

// A float that is passed through `jit` becomes a 0-d array, so that one plan serves every value. It
// keeps the digits of a double, and promotes as the number would.
namespace weft::detail::prim {

bool is_traced_number(const ArrayLike& x);

// Whether `x` is a C++ number, or stands for one.
inline bool is_number(const ArrayLike& x) {
  return x.if_scalar() != nullptr || is_traced_number(x);
}

// Whether both are numbers and one is traced. An operator then does what that of C++ would.
inline bool are_traced_numbers(const ArrayLike& a, const ArrayLike& b) {
  return is_number(a) && is_number(b) && (is_traced_number(a) || is_traced_number(b));
}

// Whether `x` is a traced number, or a function of numbers among which is one.
bool has_more_digits(const ArrayLike& x);

// Gives a new float32 `result` its value in float64, for when it meets one.
void set_unrounded(const Array& result, const Array& unrounded);

// That value, or null if the node has none.
NodeRef unrounded_of(const Node& node);

// The steps of `keeping_digits` that are the same for every function.
class Recomputation {
 public:
  Recomputation(const Array& result, std::initializer_list<const ArrayLike*> operands);

  bool is_needed() const { return is_needed_; }
  ArrayLike widen(const ArrayLike& operand, const Array& result) const;
  void finish(Array& result, const Array& wide) const;

 private:
  bool is_needed_ = false;
  bool has_list_ = false;
  bool has_more_digits_ = false;
  bool has_rounded_array_ = false;
};

// `function(operands...)`. Of numbers and lists of them alone it is computed in float64, as one of
// C++'s would be, and then rounded. If a number is traced, the plain call may indeed have been to
// one of C++'s, such as `abs(r)`. So the result keeps its digits for when it meets a float64.
template <class Function, class... Operands>
Array keeping_digits(const Function& function, const Operands&... operands) {
  Array result = function(operands...);
  const Recomputation again(result, {&operands...});
  if (again.is_needed()) again.finish(result, function(again.widen(operands, result)...));
  return result;
}

}  // namespace weft::detail::prim

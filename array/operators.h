#pragma once

namespace weft {

class Array;
class ArrayLike;

namespace detail {

// NumPy's operators. They are friends of this base of Array and ArrayLike, so they are found only
// when one of those is an operand, and never capture an expression on plain containers.
//
// The first four take values, so that the result can take over the memory of a temporary. `!` is
// `logical_not`, and its form for an Array is needed to beat the conversion to bool.
struct Operators {
  friend Array operator+(ArrayLike a, ArrayLike b);
  friend Array operator-(ArrayLike a, ArrayLike b);
  friend Array operator*(ArrayLike a, ArrayLike b);
  friend Array operator/(ArrayLike a, ArrayLike b);                // Integers give floats.
  friend Array operator%(const ArrayLike& a, const ArrayLike& b);  // Has the sign of `b`.
  friend Array operator&(const ArrayLike& a, const ArrayLike& b);
  friend Array operator|(const ArrayLike& a, const ArrayLike& b);
  friend Array operator^(const ArrayLike& a, const ArrayLike& b);  // Xor, not power.
  friend Array operator<<(const ArrayLike& a, const ArrayLike& b);
  friend Array operator>>(const ArrayLike& a, const ArrayLike& b);

  friend Array operator==(const ArrayLike& a, const ArrayLike& b);
  friend Array operator!=(const ArrayLike& a, const ArrayLike& b);
  friend Array operator<(const ArrayLike& a, const ArrayLike& b);
  friend Array operator<=(const ArrayLike& a, const ArrayLike& b);
  friend Array operator>(const ArrayLike& a, const ArrayLike& b);
  friend Array operator>=(const ArrayLike& a, const ArrayLike& b);

  friend Array operator+(const ArrayLike& a);
  friend Array operator-(const ArrayLike& a);
  friend Array operator~(const ArrayLike& a);
  friend Array operator!(const ArrayLike& a);
  friend Array operator!(const Array& a);
};

}  // namespace detail
}  // namespace weft

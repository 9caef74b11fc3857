#pragma once

#include <limits>
#include <utility>

#include "weft/array/prim/complex.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/view.h"

// Notation for the formulas of this package, which lies below Array's own operators.
namespace weft::detail::prim {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// An array or a number.
class Term {
 public:
  Term(Array array) : value_(std::move(array)) {}
  Term(double number) : value_(number) {}

  operator Array() const { return value_.array(); }
  const ArrayLike& value() const { return value_; }

 private:
  ArrayLike value_;
};

Term call(ScalarOp op, const Term& x);
Term call(ScalarOp op, const Term& a, const Term& b);
Term where(const Term& condition, const Term& a, const Term& b);

inline Term operator-(const Term& x) { return call(ScalarOp::kNegative, x); }
inline Term operator!(const Term& x) { return call(ScalarOp::kInvert, x); }
inline Term operator+(const Term& a, const Term& b) { return call(ScalarOp::kAdd, a, b); }
inline Term operator-(const Term& a, const Term& b) { return call(ScalarOp::kSubtract, a, b); }
inline Term operator*(const Term& a, const Term& b) { return call(ScalarOp::kMultiply, a, b); }
inline Term operator/(const Term& a, const Term& b) { return call(ScalarOp::kDivide, a, b); }
inline Term operator&(const Term& a, const Term& b) { return call(ScalarOp::kBitwiseAnd, a, b); }
inline Term operator|(const Term& a, const Term& b) { return call(ScalarOp::kBitwiseOr, a, b); }
inline Term operator==(const Term& a, const Term& b) { return call(ScalarOp::kEqual, a, b); }
inline Term operator<(const Term& a, const Term& b) { return call(ScalarOp::kLess, a, b); }
inline Term operator>(const Term& a, const Term& b) { return b < a; }
inline Term operator>=(const Term& a, const Term& b) { return call(ScalarOp::kLessEqual, b, a); }
inline Term abs(const Term& x) { return call(ScalarOp::kAbsolute, x); }
inline Term is_number(const Term& x) { return call(ScalarOp::kEqual, x, x); }
inline Term hypot(const Term& a, const Term& b) { return call(ScalarOp::kHypot, a, b); }
inline Term copysign(const Term& a, const Term& b) { return call(ScalarOp::kCopysign, a, b); }

// A complex array, taken apart.
struct Parts {
  Parts(Term re, Term im) : re(std::move(re)), im(std::move(im)) {}
  explicit Parts(const Array& z) : Parts(real(z), imag(z)) {}

  operator Array() const { return complex(re, im); }

  Term re;
  Term im;
};

}  // namespace weft::detail::prim

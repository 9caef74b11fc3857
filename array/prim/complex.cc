#include "weft/array/prim/complex.h"

#include <limits>

#include "weft/array/prim/complex_elementary.h"
#include "weft/array/prim/emit.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/reinterpret.h"
#include "weft/array/prim/term.h"
#include "weft/array/types/message.h"

namespace weft::detail::prim {
namespace {

using enum ScalarOp;

Array part(ScalarOp which, const Array& z) {
  const DType dtype = real_dtype(z.dtype());
  const Node& node = *node_of(z);
  if (!node.computed() || node.tracked()) return emit({which}, dtype, z);
  return part_of_each(z, which == kImag ? dtype.itemsize() : 0, dtype);
}

// Smith's algorithm, in which no square can overflow.
Array divide(const Parts& a, const Parts& b) {
  const Term is_flat = abs(b.re) >= abs(b.im);
  const Term larger = where(is_flat, b.re, b.im);
  const Term smaller = where(is_flat, b.im, b.re);
  const Term is_zero = (b.re == 0) & (b.im == 0);
  const Term ratio = smaller / where(is_zero, 1, larger);
  const Term divisor = where(is_zero, abs(larger), larger + smaller * ratio);
  const Term re = where(is_flat, a.re + a.im * ratio, a.re * ratio + a.im);
  const Term im = where(is_flat, a.im - a.re * ratio, a.im * ratio - a.re);
  return Parts(where(is_zero, a.re, re) / divisor, where(is_zero, a.im, im) / divisor);
}

Term is_nan(const Parts& z) { return !is_number(z.re) | !is_number(z.im); }

Term precedes(ScalarOp on_ties, const Parts& a, const Parts& b) {
  const Term has_order = is_number(a.im) & is_number(b.im);
  return ((a.re < b.re) & has_order) | ((a.re == b.re) & call(on_ties, a.im, b.im));
}

// An infinite number points along its infinite part, if it has only one.
Array direction(const Parts& given) {
  const Term is_huge = hypot(given.re, given.im) == kInfinity;
  const Parts z(where(is_huge, given.re / 2, given.re), where(is_huge, given.im / 2, given.im));
  const Term length = hypot(z.re, z.im);
  const auto component = [&](const Term& x, const Term& other) {
    const Term at_infinity =
        where(abs(x) == kInfinity, where(abs(other) == kInfinity, x * 0, copysign(1, x)), 0);
    return where(length == kInfinity, at_infinity, x / where(length == 0, 1, length));
  };
  return Parts(component(z.re, z.im), component(z.im, z.re));
}

}  // namespace

Array complex(const Array& re, const Array& im) {
  return emit({kComplex}, complex_dtype(re.dtype()), re, im);
}

Array real(const Array& z) { return is_complex(z.dtype()) ? part(kReal, z) : z; }

Array imag(const Array& z) {
  if (is_complex(z.dtype())) return part(kImag, z);
  return broadcast(constant(0, z.dtype(), z.device()), z.shape());
}

Array conjugate(const Array& z) {
  return is_complex(z.dtype()) ? complex(real(z), map(kNegative, imag(z))) : z;
}

Array squared_magnitude(const Array& z) {
  if (!is_complex(z.dtype())) return map(kMultiply, z, z);
  const Parts parts(z);
  return parts.re * parts.re + parts.im * parts.im;
}

Array complex_map(ScalarOp op, const Array& z) {
  if (op == kCopy || op == kNegative) return emit({op}, z.dtype(), z);
  if (op == kAbsolute) return map(kHypot, real(z), imag(z));
  if (op == kSign) return direction(Parts(z));
  if (op == kRint) return on_parts(z, [](const Array& x) { return map(kRint, x); });
  return complex_elementary(op, z);
}

Array complex_map(ScalarOp op, const Array& a, const Array& b) {
  if (acts_on_complex(op)) return emit({op}, a.dtype(), a, b);
  if (op == kPower) return complex_power(a, b);
  const Parts x(a);
  const Parts y(b);
  if (op == kDivide) return divide(x, y);
  if (op == kEqual) return (x.re == y.re) & (x.im == y.im);
  if (op == kNotEqual) return !((x.re == y.re) & (x.im == y.im));
  if (op == kLess || op == kLessEqual) return precedes(op, x, y);
  const Term leads =
      op == kMaximum || op == kFmax ? precedes(kLessEqual, y, x) : precedes(kLessEqual, x, y);
  return where(leads | is_nan(op == kFmax || op == kFmin ? y : x), a, b);
}

Array complex_cast(const Array& x, DType dtype) {
  if (dtype == bool_) return map(kNotEqual, x, 0);
  if (!is_complex(dtype)) {
    throw DTypeError(message("{} cannot become {}; take its real, imag or abs", x.dtype(), dtype));
  }
  const DType part = real_dtype(dtype);
  if (is_complex(x.dtype())) return complex(cast(real(x), part), cast(imag(x), part));
  return complex(cast(x, part), constant(0, part, x.device()));
}

}  // namespace weft::detail::prim

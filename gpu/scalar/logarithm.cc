// The functions that are made from log(x).

#include <numbers>

#include "weft/gpu/scalar/arithmetic.h"
#include "weft/gpu/scalar/elementary.h"
#include "weft/gpu/scalar/float_bits.h"

namespace weft::detail::gpu::scalar {
namespace {

using namespace series;

// log(1 + f) for 1 + f in [sqrt(1/2), sqrt(2)]. With s = f / (2 + f) it is 2 atanh(s), and since
// 2 s = f - s f, the error of s touches only a small correction to f.
Value log1p_reduced(Value f) {
  const Value s = quotient(f, f + 2);
  const Value z = s * s;
  return multiply_add(s, multiply_add(z, polynomial(z, kLogSeries), -f), f);
}

// |x| = 2^exponent (1 + fraction), for a fraction that `log1p_reduced` takes.
struct Reduced {
  explicit Reduced(Value x) {
    const Scaled parts = decompose(x, std::numbers::sqrt2 / 2);
    exponent = convert(parts.exponent, x.type());
    fraction = parts.value - 1;
  }

  Value exponent;
  Value fraction;
};

// `result`, or what every logarithm gives if x is not positive and finite.
Value in_domain(Value x, Value result) {
  const Value unless_zero =
      select(has_sign_bit(x), not_a_number(x), select(is_finite(x), result, x));
  return select(is_zero(x), -infinity(x), unless_zero);
}

// log(1 + t), where t is made from the square of `a`. Well before that square overflows, asinh(a)
// and acosh(a) both become log(2 a), which is returned instead.
Value log1p_unless_huge(Value t, Value a) {
  const Value is_moderate = is_below(a, 0x1p56);
  return log1p(select(is_moderate, t, a)) +
         select(is_moderate, constant(a.type(), 0), std::numbers::ln2);
}

}  // namespace

Value log(Value x) {
  const auto [exponent, fraction] = Reduced(x);
  return in_domain(x, multiply_add(exponent, std::numbers::ln2, log1p_reduced(fraction)));
}

Value log2(Value x) {
  const auto [exponent, fraction] = Reduced(x);
  return in_domain(x, multiply_add(log1p_reduced(fraction), std::numbers::log2e, exponent));
}

Value log10(Value x) {
  const auto [exponent, fraction] = Reduced(x);
  const Value rest = multiply_add(log1p_reduced(fraction), std::numbers::log10e,
                                  exponent * by_width(x, kLog10Of2Lo));
  return in_domain(x, multiply_add(exponent, by_width(x, kLog10Of2Hi), rest));
}

Value log1p(Value x) {
  const Value sum = select(is_finite(x), x + 1, x);
  const auto [exponent, fraction] = Reduced(sum);
  // Without an exponent the fraction is x, less what the sum lost. With one, that hardly counts.
  const Value rest = log1p_reduced(select(is_zero(exponent), x, fraction));
  return unless_tiny(x, in_domain(sum, multiply_add(exponent, std::numbers::ln2, rest)));
}

Value asinh(Value x) {
  const Value a = absolute(x);
  const Value t = a + quotient(a * a, 1 + root(multiply_add(a, a, 1)));
  return unless_tiny(x, copy_sign(log1p_unless_huge(t, a), x));
}

Value acosh(Value x) {
  const Value excess = x - 1;
  const Value t = select(is_zero(excess), 0, excess + root(excess * (x + 1)));
  return select(has_sign_bit(x) || is_below(x, 1), not_a_number(x), log1p_unless_huge(t, x));
}

Value atanh(Value x) {
  const Value a = absolute(x);
  const Value edge = select(is_between(x, 1, 1), infinity(x), not_a_number(x));
  const Value size = select(is_below(x, 1), log1p(quotient(a + a, 1 - a)) * 0.5, edge);
  return unless_tiny(x, copy_sign(size, x));
}

}  // namespace weft::detail::gpu::scalar

// Polynomials, powers of two and error-free arithmetic: what the elementary functions are made of.

#if defined(WEFT_ARRAY_CPU_MATH_ARITHMETIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_MATH_ARITHMETIC_INL_H_
#undef WEFT_ARRAY_CPU_MATH_ARITHMETIC_INL_H_
#else
#define WEFT_ARRAY_CPU_MATH_ARITHMETIC_INL_H_
#endif

#include <array>
#include <cstddef>
#include <limits>
#include <type_traits>

#include "hwy/highway.h"
#include "weft/array/series/series.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE::math {

namespace hn = hwy::HWY_NAMESPACE;

// Chooses a constant by lane type.
template <class D, class ForFloat, class ForDouble>
constexpr auto by_type(ForFloat for_float, ForDouble for_double) {
  if constexpr (std::is_same_v<hn::TFromD<D>, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

template <class D, class ForFloat, class ForDouble>
constexpr auto by_type(const series::ByWidth<ForFloat, ForDouble>& constants) {
  return by_type<D>(constants.for_float, constants.for_double);
}

template <class D>
using Limits = std::numeric_limits<hn::TFromD<D>>;

template <class D>
inline constexpr int kMantissaBits = Limits<D>::digits - 1;

template <class D>
inline constexpr int kExponentBias = Limits<D>::max_exponent - 1;

// Adding this rounds a small number to an integer, which the sum holds in its low bits.
template <class D>
inline constexpr double kRounder = by_type<D>(0x1.8p23, 0x1.8p52);

template <class D>
HWY_INLINE hn::Vec<D> splat(D d, double value) {
  return hn::Set(d, static_cast<hn::TFromD<D>>(value));
}

template <class V>
HWY_INLINE auto bits_of(V x) {
  return hn::BitCast(hn::RebindToUnsigned<hn::DFromV<V>>(), x);
}

// Negates `x` where the sign bit of `sign` is set.
template <class D>
HWY_INLINE hn::Vec<D> flip_sign(D d, hn::Vec<D> x, hn::Vec<D> sign) {
  return hn::Xor(x, hn::And(sign, hn::SignBit(d)));
}

// Unlike hn::Min and hn::Max, these two keep a NaN on every target. On x86 those give their second
// operand for one.
template <class D>
HWY_INLINE hn::Vec<D> at_most(D d, hn::Vec<D> x, double limit) {
  if constexpr (HWY_ARCH_X86) return hn::Min(splat(d, limit), x);
  return hn::IfThenElse(x > splat(d, limit), splat(d, limit), x);
}

template <class D>
HWY_INLINE hn::Vec<D> at_least(D d, hn::Vec<D> x, double limit) {
  if constexpr (HWY_ARCH_X86) return hn::Max(splat(d, limit), x);
  return hn::IfThenElse(x < splat(d, limit), splat(d, limit), x);
}

// c[kFirst] + c[kFirst + kStep] x + c[kFirst + 2 kStep] x^2 + ...
template <size_t kFirst, size_t kStep, class D, size_t kSize>
HWY_INLINE hn::Vec<D> horner(D d, hn::Vec<D> x, const std::array<hn::TFromD<D>, kSize>& c) {
  if constexpr (kFirst + kStep < kSize) {
    return hn::MulAdd(horner<kFirst + kStep, kStep>(d, x, c), x, hn::Set(d, c[kFirst]));
  } else {
    return hn::Set(d, c[kFirst]);
  }
}

// c[0] + c[1] x + c[2] x^2 + ...
template <class D, class Series>
HWY_INLINE hn::Vec<D> polynomial(D d, hn::Vec<D> x, const Series& coefficients) {
  const auto c = by_type<D>(coefficients);
  if constexpr (c.size() <= 4) {
    return horner<0, 1>(d, x, c);
  } else {
    // Two chains halve the latency. The constant term comes last, so that it is rounded once.
    const auto square = x * x;
    const auto rest = hn::MulAdd(horner<2, 2>(d, square, c), x, horner<1, 2>(d, square, c));
    return hn::MulAdd(rest, x, hn::Set(d, c[0]));
  }
}

// The integer nearest to x * factor, which must be well below kRounder.
template <class D>
HWY_INLINE hn::Vec<D> round_product(D d, hn::Vec<D> x, double factor) {
  return hn::MulAdd(x, splat(d, factor), splat(d, kRounder<D>)) - splat(d, kRounder<D>);
}

// 2^n for an integer n, where that is a normal number.
template <class D>
HWY_INLINE hn::Vec<D> power_of_two(D d, hn::Vec<D> n) {
  const auto biased = bits_of(n + splat(d, kRounder<D> + kExponentBias<D>));
  return hn::BitCast(d, hn::ShiftLeft<kMantissaBits<D>>(biased));
}

// x * 2^n for an integer n, rounded once even if it is subnormal or overflows.
// x * 2^(n / 2) must be exact, and |n| under twice the exponent bias.
template <class D>
HWY_INLINE hn::Vec<D> scale([[maybe_unused]] D d, hn::Vec<D> x, hn::Vec<D> n) {
#if HWY_TARGET <= HWY_AVX3
  return hn::MulByFloorPow2(x, n);
#else
  // Highway's emulation of that instruction covers every n, at three times the cost.
  const auto biased = bits_of(n + splat(d, kRounder<D> + 2 * kExponentBias<D>));
  const auto half = hn::ShiftRight<1>(biased);
  return x * hn::BitCast(d, hn::ShiftLeft<kMantissaBits<D>>(half)) *
         hn::BitCast(d, hn::ShiftLeft<kMantissaBits<D>>(biased - half));
#endif
}

// The unevaluated sum hi + lo, which carries more precision than one lane can.
template <class D>
struct Wide {
  hn::Vec<D> hi;
  hn::Vec<D> lo;
};

// a + b without error, provided that sum - a is exact, as it is when a is zero or |a| >= |b|.
template <class D>
HWY_INLINE Wide<D> exact_sum(D /*d*/, hn::Vec<D> a, hn::Vec<D> b) {
  const auto sum = a + b;
  return {sum, b - (sum - a)};
}

// a * b without error, away from overflow and underflow.
template <class D>
HWY_INLINE Wide<D> exact_product([[maybe_unused]] D d, hn::Vec<D> a, hn::Vec<D> b) {
  const auto product = a * b;
#if HWY_NATIVE_FMA
  return {product, hn::MulSub(a, b, product)};
#else
  // Dekker's method: cut each factor into halves whose products are exact.
  const auto cutter = splat(d, by_type<D>(0x1p12, 0x1p27) + 1);
  const auto a_hi = a * cutter - (a * cutter - a);
  const auto b_hi = b * cutter - (b * cutter - b);
  const auto a_lo = a - a_hi;
  const auto b_lo = b - b_hi;
  return {product, a_hi * b_hi - product + a_hi * b_lo + a_lo * b_hi + a_lo * b_lo};
#endif
}

// c - a * b, accurate however much cancels, with or without fused multiply-add.
template <class D>
HWY_INLINE hn::Vec<D> residual([[maybe_unused]] D d, hn::Vec<D> c, hn::Vec<D> a, hn::Vec<D> b) {
#if HWY_NATIVE_FMA
  return hn::NegMulAdd(a, b, c);
#else
  const auto product = exact_product(d, a, b);
  return c - product.hi - product.lo;
#endif
}

template <class D>
inline constexpr double kLn2Hi = by_type<D>(series::kLn2Hi);
template <class D>
inline constexpr double kLn2Lo = by_type<D>(series::kLn2Lo);

// pi / 2 as a sum of ever smaller lane values.
template <class D>
inline constexpr auto kHalfPi =
    by_type<D>(std::array{0x1.921fb6p0f, -0x1.777a5cp-25f, -0x1.ee59dap-50f},
               std::array{0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110});

}  // namespace weft::detail::cpu::HWY_NAMESPACE::math
HWY_AFTER_NAMESPACE();

#endif

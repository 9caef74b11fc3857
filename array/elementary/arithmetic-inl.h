// Polynomials, powers of two and error-free arithmetic: what the elementary functions are made of.

// Chooses a constant by lane type.
template <class D, class ForFloat, class ForDouble>
constexpr auto by_type(ForFloat for_float, ForDouble for_double) {
  if constexpr (std::is_same_v<LaneOf<D>, float>) {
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
using Limits = std::numeric_limits<LaneOf<D>>;

template <class D>
inline constexpr int kMantissaBits = Limits<D>::digits - 1;

template <class D>
inline constexpr int kExponentBias = Limits<D>::max_exponent - 1;

// Adding this rounds a small number to an integer, which the sum holds in its low bits.
template <class D>
inline constexpr double kRounder = by_type<D>(0x1.8p23, 0x1.8p52);

template <class D>
WEFT_LANE_INLINE Vec<D> infinity(D d) {
  return splat(d, Limits<D>::infinity());
}

// Negates `x` where the sign bit of `sign` is set.
template <class D>
WEFT_LANE_INLINE Vec<D> flip_sign(D d, Vec<D> x, Vec<D> sign) {
  return x ^ (sign & splat(d, -0.0));
}

// These two keep a NaN.
template <class D>
WEFT_LANE_INLINE Vec<D> at_most(D d, Vec<D> x, double limit) {
  return lesser(splat(d, limit), x);
}

template <class D>
WEFT_LANE_INLINE Vec<D> at_least(D d, Vec<D> x, double limit) {
  return greater(splat(d, limit), x);
}

// c[kFirst] + c[kFirst + kStep] x + c[kFirst + 2 kStep] x^2 + ...
template <size_t kFirst, size_t kStep, class D, size_t kSize>
WEFT_LANE_INLINE Vec<D> horner(D d, Vec<D> x, const std::array<LaneOf<D>, kSize>& c) {
  if constexpr (kFirst + kStep < kSize) {
    return mul_add(horner<kFirst + kStep, kStep>(d, x, c), x, splat(d, c[kFirst]));
  } else {
    return splat(d, c[kFirst]);
  }
}

// c[0] + c[1] x + c[2] x^2 + ...
template <class D, class Series>
WEFT_LANE_INLINE Vec<D> polynomial(D d, Vec<D> x, const Series& coefficients) {
  const auto c = by_type<D>(coefficients);
  if constexpr (c.size() <= 4) {
    return horner<0, 1>(d, x, c);
  } else {
    // Two chains halve the latency. The constant term comes last, so that it is rounded once.
    const auto square = x * x;
    const auto rest = mul_add(horner<2, 2>(d, square, c), x, horner<1, 2>(d, square, c));
    return mul_add(rest, x, splat(d, c[0]));
  }
}

// The integer nearest to x * factor, which must be well below kRounder.
template <class D>
WEFT_LANE_INLINE Vec<D> round_product(D d, Vec<D> x, double factor) {
  return mul_add(x, splat(d, factor), splat(d, kRounder<D>)) - splat(d, kRounder<D>);
}

// 2^n for an integer n, where that is a normal number.
template <class D>
WEFT_LANE_INLINE Vec<D> power_of_two(D d, Vec<D> n) {
  const auto biased = bits_of(n + splat(d, kRounder<D> + kExponentBias<D>));
  return from_bits(d, shift_left<kMantissaBits<D>>(biased));
}

// x * 2^n for an integer n, rounded once even if it is subnormal or overflows.
// x * 2^(n / 2) must be exact, and |n| under twice the exponent bias.
template <class D>
WEFT_LANE_INLINE Vec<D> scale(D d, Vec<D> x, Vec<D> n) {
  if (has_scale(d)) return scale_natively(x, n);
  const auto biased = bits_of(n + splat(d, kRounder<D> + 2 * kExponentBias<D>));
  const auto half = shift_right<1>(biased);
  return x * from_bits(d, shift_left<kMantissaBits<D>>(half)) *
         from_bits(d, shift_left<kMantissaBits<D>>(biased - half));
}

// The unevaluated sum hi + lo, which carries more precision than one lane can.
template <class D>
struct Wide {
  Vec<D> hi;
  Vec<D> lo;
};

// a + b without error, provided that sum - a is exact, as it is when a is zero or |a| >= |b|.
template <class D>
WEFT_LANE_INLINE Wide<D> exact_sum(D /*d*/, Vec<D> a, Vec<D> b) {
  const auto sum = a + b;
  return {sum, b - (sum - a)};
}

// a * b without error, away from overflow and underflow.
template <class D>
WEFT_LANE_INLINE Wide<D> exact_product(D d, Vec<D> a, Vec<D> b) {
  const auto product = a * b;
  if (has_fma(d)) return {product, mul_add(a, b, negate(product))};
  // Dekker's method: cut each factor into halves whose products are exact.
  const auto cutter = splat(d, by_type<D>(0x1p12, 0x1p27) + 1);
  const auto a_hi = a * cutter - (a * cutter - a);
  const auto b_hi = b * cutter - (b * cutter - b);
  const auto a_lo = a - a_hi;
  const auto b_lo = b - b_hi;
  return {product, a_hi * b_hi - product + a_hi * b_lo + a_lo * b_hi + a_lo * b_lo};
}

// c - a * b, accurate however much cancels, with or without fused multiply-add.
template <class D>
WEFT_LANE_INLINE Vec<D> residual(D d, Vec<D> c, Vec<D> a, Vec<D> b) {
  if (has_fma(d)) return neg_mul_add(a, b, c);
  const auto product = exact_product(d, a, b);
  return c - product.hi - product.lo;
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

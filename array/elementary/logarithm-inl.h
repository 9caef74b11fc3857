// log, log2, log10 and log1p.

// x = 2^exponent (1 + fraction), with 1 + fraction in [sqrt(1/2), sqrt(2)).
template <class D>
struct Decomposed {
  Vec<D> exponent;
  Vec<D> fraction;
};

// The fraction is always finite. Where log(x) is not, the exponent equals log(x), so special
// values reach a caller's result by ordinary arithmetic.
template <class D>
WEFT_LANE_INLINE Decomposed<D> decompose(D d, Vec<D> x) {
  const auto rounder = splat(d, kRounder<D>);
  const auto smallest = splat(d, Limits<D>::min());
  auto bias = splat(d, kRounder<D> + kExponentBias<D>);
  const auto is_normal = both(x >= smallest, x < infinity(d));
  if (const auto patch = patch_if_any(d, invert(is_normal), bias, x)) {
    bias = select(x < smallest, bias + splat(d, 64), bias);
    bias = select(x == splat(d, 0), infinity(d), bias);
    bias = select(x == infinity(d), negate(infinity(d)), bias);
    bias = select(x >= splat(d, 0), bias, splat(d, Limits<D>::quiet_NaN()));
    x = select(x < smallest, x * splat(d, 0x1p64), x);
  }
  // The offset makes a significand of sqrt(2) or more carry into the exponent field.
  const auto one = splat(d, 1);
  const auto lowest = bits_of(splat(d, std::numbers::sqrt2 / 2));
  const auto bits = bits_of(x) + (bits_of(one) - lowest);
  const auto exponent = shift_right<kMantissaBits<D>>(bits) | bits_of(rounder);
  const auto largest_subnormal = splat(d, Limits<D>::min() - Limits<D>::denorm_min());
  const auto significand = (bits & bits_of(largest_subnormal)) + lowest;
  return {from_bits(d, exponent) - bias, from_bits(d, significand) - one};
}

// log(1 + f) for a fraction from `decompose`. With s = f / (2 + f) it is 2 atanh(s), and since
// 2 s = f - s f, the rounding of s touches only a small correction to f.
template <class D>
WEFT_LANE_INLINE Vec<D> log1p_reduced(D d, Vec<D> f) {
  const auto s = f / (f + splat(d, 2));
  const auto z = s * s;
  return neg_mul_add(s, neg_mul_add(z, polynomial(d, z, series::kLogSeries), f), f);
}

template <class D>
WEFT_LANE_INLINE Vec<D> log(D d, Vec<D> x) {
  const auto [exponent, fraction] = decompose(d, x);
  return mul_add(exponent, splat(d, std::numbers::ln2), log1p_reduced(d, fraction));
}

template <class D>
WEFT_LANE_INLINE Vec<D> log2(D d, Vec<D> x) {
  const auto [exponent, fraction] = decompose(d, x);
  return mul_add(log1p_reduced(d, fraction), splat(d, std::numbers::log2e), exponent);
}

template <class D>
WEFT_LANE_INLINE Vec<D> log10(D d, Vec<D> x) {
  const auto hi = splat(d, by_type<D>(series::kLog10Of2Hi));
  const auto lo = splat(d, by_type<D>(series::kLog10Of2Lo));
  const auto [exponent, fraction] = decompose(d, x);
  const auto rest =
      mul_add(log1p_reduced(d, fraction), splat(d, std::numbers::log10e), exponent * lo);
  return mul_add(exponent, hi, rest);
}

template <class D>
WEFT_LANE_INLINE Vec<D> log1p(D d, Vec<D> x) {
  const auto sum = exact_sum(d, splat(d, 1), x);
  const auto [exponent, fraction] = decompose(d, sum.hi);
  // What rounding took from 1 + x goes back into the fraction, unless it is negligible.
  const auto lost = select(abs(exponent) < splat(d, kMantissaBits<D>),
                           sum.lo * power_of_two(d, negate(exponent)), splat(d, 0));
  const auto rest = log1p_reduced(d, fraction + lost);
  return copy_sign(mul_add(exponent, splat(d, std::numbers::ln2), rest), x);
}

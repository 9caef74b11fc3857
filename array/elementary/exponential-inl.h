// exp, exp2 and expm1.

// `scale` still copes with this.
template <class D>
inline constexpr double kExpLimit = by_type<D>(series::kExpLimit);

// x = n ln 2 + r, for an integer n and |r| <= ln 2 / 2.
template <class D>
struct Octaves {
  Vec<D> n;
  Vec<D> r;
};

// Needs |x| <= kExpLimit.
template <class D>
WEFT_LANE_INLINE Octaves<D> to_octaves(D d, Vec<D> x) {
  const auto n = round_product(d, x, std::numbers::log2e);
  return {n, neg_mul_add(n, splat(d, kLn2Lo<D>), neg_mul_add(n, splat(d, kLn2Hi<D>), x))};
}

template <class D>
WEFT_LANE_INLINE Vec<D> clamp_exponent(D d, Vec<D> x) {
  return at_least(d, at_most(d, x, kExpLimit<D>), -kExpLimit<D>);
}

// e^r - 1 for |r| <= ln 2 / 2.
template <class D>
WEFT_LANE_INLINE Vec<D> expm1_reduced(D d, Vec<D> r) {
  return mul_add(r * r, polynomial(d, r, series::kExpSeries), r);
}

template <class D>
WEFT_LANE_INLINE Vec<D> exp_of_any(D d, Vec<D> x) {
  const auto [n, r] = to_octaves(d, clamp_exponent(d, x));
  return scale(d, splat(d, 1) + expm1_reduced(d, r), n);
}

template <class D>
WEFT_LANE_INLINE Vec<D> exp(D d, Vec<D> x) {
  if (has_scale(d)) return exp_of_any(d, x);
  // Where `scale` is no single instruction, a normal result gets the same bits with less work.
  const auto [n, r] = to_octaves(d, x);
  const auto power = power_of_two(d, n);
  // Unfused, the product could be subnormal, and so be rounded twice.
  auto result = has_fma(d) ? mul_add(expm1_reduced(d, r), power, power)
                           : (splat(d, 1) + expm1_reduced(d, r)) * power;
  if (const auto patch = patch_if_any(d, abs(x) >= splat(d, by_type<D>(87, 708)), result)) {
    result = exp_of_any(d, x);
  }
  return result;
}

template <class D>
WEFT_LANE_INLINE Vec<D> exp2(D d, Vec<D> x) {
  const auto clamped = clamp_exponent(d, x);
  const auto n = round(clamped);
  const auto r = (clamped - n) * splat(d, std::numbers::ln2);
  return scale(d, splat(d, 1) + expm1_reduced(d, r), n);
}

// 2^n (e^r - 1 + 1 - 2^-n), a form that overflows only when the result does.
template <class D>
WEFT_LANE_INLINE Vec<D> expm1(D d, Vec<D> x) {
  const auto [n, r] = to_octaves(d, at_least(d, at_most(d, x, kExpLimit<D>), -64));
  const auto offset = splat(d, 1) - power_of_two(d, negate(at_most(d, n, 64)));
  return copy_sign(scale(d, expm1_reduced(d, r) + offset, n), x);
}

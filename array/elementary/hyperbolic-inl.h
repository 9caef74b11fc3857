// sinh, cosh, tanh and their inverses.

// (e^|x| + kSign e^-|x|) / 2. With |x| = n ln 2 + r and q = kSign 4^-n, that is
// 2^(n - 1) ((1 + q) cosh(r) + (1 - q) sinh(r)), which needs no division and overflows only when
// the result does.
template <int kSign, class D>
WEFT_LANE_INLINE Vec<D> mean_of_exponentials(D d, Vec<D> x) {
  const auto one = splat(d, 1);
  const auto [n, r] = to_octaves(d, at_most(d, abs(x), kExpLimit<D>));
  const auto z = r * r;
  const auto cosh_r_minus_1 = z * horner<0, 2>(d, z, by_type<D>(series::kExpSeries));
  const auto sinh_r = mul_add(r * z, horner<1, 2>(d, z, by_type<D>(series::kExpSeries)), r);
  const auto q = splat(d, kSign) * power_of_two(d, splat(d, -2) * at_most(d, n, 32));
  const auto sum = mul_add(one + q, cosh_r_minus_1, (one - q) * sinh_r) + (one + q);
  return scale(d, sum, n - one);
}

template <class D>
WEFT_LANE_INLINE Vec<D> sinh(D d, Vec<D> x) {
  return flip_sign(d, mean_of_exponentials<-1>(d, x), x);
}

template <class D>
WEFT_LANE_INLINE Vec<D> cosh(D d, Vec<D> x) {
  return mean_of_exponentials<1>(d, x);
}

// With |x| = n ln 2 / 2 + r, c = r coth(r) and h = (2^n - 1) / 2, the addition formula gives
// (h (c + r) + r) / (h (c + r) + c). The series for c is half as long as the exponential's.
template <class D>
WEFT_LANE_INLINE Vec<D> tanh(D d, Vec<D> x) {
  const auto half = splat(d, 0.5);
  const auto a = at_most(d, abs(x), 32);
  const auto n = round_product(d, a, 2 * std::numbers::log2e);
  // One part of ln 2 is enough, because tanh flattens faster than the error grows.
  const auto r = neg_mul_add(n, splat(d, std::numbers::ln2 / 2), a);
  const auto z = r * r;
  const auto c = mul_add(z, polynomial(d, z, series::kCothSeries), splat(d, 1));
  const auto h = mul_add(power_of_two(d, n), half, negate(half));
  return flip_sign(d, mul_add(h, c + r, r) / mul_add(h, c + r, c), x);
}

// log(1 + t), where t is made from the square of `a`. Well before that square overflows, asinh(a)
// and acosh(a) both become log(2 a), which is returned instead.
template <class D>
WEFT_LANE_INLINE Vec<D> log1p_unless_huge(D d, Vec<D> t, Vec<D> a) {
  const auto huge = a > splat(d, 0x1p56);
  return log1p(d, select(huge, a, t)) + select(huge, splat(d, std::numbers::ln2), splat(d, 0));
}

template <class D>
WEFT_LANE_INLINE Vec<D> asinh(D d, Vec<D> x) {
  const auto one = splat(d, 1);
  const auto a = abs(x);
  const auto t = a + a * a / (one + sqrt(mul_add(a, a, one)));
  return flip_sign(d, log1p_unless_huge(d, t, a), x);
}

template <class D>
WEFT_LANE_INLINE Vec<D> acosh(D d, Vec<D> x) {
  const auto excess = x - splat(d, 1);
  // Abs keeps the radicand negative, and so the result NaN, for x <= -1.
  const auto t = excess + sqrt(excess * (abs(x) + splat(d, 1)));
  return log1p_unless_huge(d, t, x);
}

template <class D>
WEFT_LANE_INLINE Vec<D> atanh(D d, Vec<D> x) {
  const auto a = abs(x);
  return log1p(d, (a + a) / (splat(d, 1) - a)) * copy_sign(splat(d, 0.5), x);
}

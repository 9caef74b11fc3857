// pow, as e^(y log x). The exponential magnifies an error in the logarithm several hundredfold, so
// both are carried in extra precision.

// log(x) to about a dozen bits more than a lane holds. Where it is not finite, only `hi` is valid.
// It is exponent ln 2 + 2 atanh(s), with s = fraction / (2 + fraction).
template <class D>
WEFT_LANE_INLINE Wide<D> wide_log(D d, Vec<D> x) {
  const auto two_thirds_lo = splat(d, by_type<D>(-0x1.555556p-26, 0x1.5555555555555p-55));
  const auto two = splat(d, 2);
  const auto [exponent, fraction] = decompose(d, x);

  const auto divisor = exact_sum(d, two, fraction);
  const auto reciprocal = splat(d, 1) / divisor.hi;
  const auto s = fraction * reciprocal;
  const auto s_lo = neg_mul_add(s, divisor.lo, residual(d, fraction, s, divisor.hi)) * reciprocal;

  // 2 atanh(s) = 2 s + s^3 factor.
  const auto z = exact_product(d, s, s);
  const auto cube = exact_product(d, z.hi, s);
  const auto factor =
      exact_sum(d, splat(d, 2.0 / 3),
                mul_add(z.hi, polynomial(d, z.hi, series::kFineLogSeries), two_thirds_lo));
  const auto tail = exact_product(d, cube.hi, factor.hi);
  const auto series = exact_sum(d, s + s, tail.hi);
  const auto total = exact_sum(d, exponent * splat(d, kLn2Hi<D>), series.hi);

  // Each error so far counts to first order. The slope of 2 atanh(s) is 2 (1 + z + z^2 + ...).
  const auto slope = mul_add(mul_add(z.hi, z.hi, z.hi), two, two);
  auto lo = mul_add(cube.hi, factor.lo, tail.lo);
  lo = mul_add(mul_add(z.lo, s, cube.lo), factor.hi, lo);
  lo = mul_add(s_lo, slope, lo) + (series.lo + total.lo);
  return {total.hi, mul_add(exponent, splat(d, kLn2Lo<D>), lo)};
}

// e^x, close enough before its last rounding that a representable result comes out exact.
template <class D>
WEFT_LANE_INLINE Vec<D> wide_exp(D d, Wide<D> x) {
  const auto hi = clamp_exponent(d, x.hi);
  const auto lo = select(hi == x.hi, x.lo, splat(d, 0));
  const auto n = round_product(d, hi, std::numbers::log2e);
  // Where the first term is the smaller, r is so tiny that an inexact r.lo does no harm.
  const auto r = exact_sum(d, neg_mul_add(n, splat(d, kLn2Hi<D>), hi),
                           neg_mul_add(n, splat(d, kLn2Lo<D>), lo));
  const auto linear = exact_sum(d, splat(d, 1), r.hi);
  const auto rest = mul_add(r.hi * r.hi, polynomial(d, r.hi, series::kFineExpSeries),
                            mul_add(r.lo, linear.hi, linear.lo));
  return scale(d, linear.hi + rest, n);
}

template <class D>
WEFT_LANE_INLINE Vec<D> pow(D d, Vec<D> x, Vec<D> y) {
  const auto zero = splat(d, 0);
  const auto one = splat(d, 1);
  const auto logarithm = wide_log(d, abs(x));
  const auto product = exact_product(d, y, logarithm.hi);
  // Here the product may be zero times infinity or NaN, and C still wants 1.
  const auto trivial = either(abs(x) == one, y == zero);
  auto result =
      select(trivial, one, wide_exp(d, {product.hi, mul_add(y, logarithm.lo, product.lo)}));
  if (const auto patch = patch_if_any(d, is_negative(x), result)) {
    const auto half = y * splat(d, 0.5);
    const auto integer = round(y) == y;
    const auto odd = both(integer, invert(round(half) == half));
    const auto complex = both(invert(integer), both(x < zero, abs(x) < infinity(d)));
    result = select(complex, splat(d, Limits<D>::quiet_NaN()),
                    flip_sign(d, result, select(odd, x, zero)));
  }
  return result;
}

// cbrt and hypot.

// Exact for perfect cubes.
template <class D>
WEFT_LANE_INLINE Vec<D> cbrt(D d, Vec<D> x) {
  // |x| = 2^(3 n) m, where m = 2^k (1 + fraction).
  const auto [exponent, fraction] = decompose(d, abs(x));
  const auto three = splat(d, 3);
  const auto n = round_product(d, exponent, 1.0 / 3);
  const auto k = neg_mul_add(n, three, exponent);
  const auto m = (fraction + splat(d, 1)) * power_of_two(d, k);
  const auto y =
      polynomial(d, fraction, series::kCbrtSeries) * polynomial(d, k, series::kCbrtOfPowerSeries);

  // One step of Halley's method triples the number of correct digits.
  const auto square = exact_product(d, y, y);
  const auto error = neg_mul_add(square.lo, y, residual(d, m, square.hi, y));
  const auto root = mul_add(y, error / mul_add(three, m, negate(error + error)), y);
  return select(abs(exponent) < infinity(d), flip_sign(d, root * power_of_two(d, n), x), x);
}

template <class D>
WEFT_LANE_INLINE Vec<D> hypot(D d, Vec<D> x, Vec<D> y) {
  // Operands outside [1 / kSafe, kSafe] are moved toward 1, so that their squares stay in range.
  constexpr double kSafe = by_type<D>(0x1p50, 0x1p400);
  constexpr double kShift = by_type<D>(0x1p100, 0x1p700);
  const auto size = abs(x) + abs(y);
  const auto large = size > splat(d, kSafe);
  const auto small = size < splat(d, 1 / kSafe);
  const auto up = splat(d, kShift);
  const auto down = splat(d, 1 / kShift);
  const auto factor = select(large, down, select(small, up, splat(d, 1)));
  const auto inverse = select(large, up, select(small, down, splat(d, 1)));
  const auto a = x * factor;
  const auto b = y * factor;
  // An infinity wins even over NaN.
  return select(either(abs(x) == infinity(d), abs(y) == infinity(d)), infinity(d),
                sqrt(a * a + b * b) * inverse);
}

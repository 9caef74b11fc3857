// The error function.

// erf(a) = 1 - e^-g, where g = -log(erfc(a)) is smooth enough for one polynomial to cover every a.
template <class D>
WEFT_LANE_INLINE Vec<D> erf(D d, Vec<D> x) {
  const auto a = at_most(d, abs(x), by_type<D>(series::kErfSaturation));
  const auto [n, r] =
      to_octaves(d, neg_mul_add(a, polynomial(d, a, series::kErfSeries), negate(a)));
  const auto power = power_of_two(d, n);
  return copy_sign(mul_add(power, expm1_reduced(d, r), power - splat(d, 1)), x);
}

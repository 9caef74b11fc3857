// asin, acos, atan and atan2.

// quarter_turns * pi / 2 - angle.
template <class D>
WEFT_LANE_INLINE Vec<D> subtract_from_turns(D d, double quarter_turns, Vec<D> angle) {
  return splat(d, quarter_turns * kHalfPi<D>[0]) -
         (angle - splat(d, quarter_turns * kHalfPi<D>[1]));
}

// The direction of the point (x, y >= 0), given its angle with the nearer axis, which is the y axis
// in the lanes of `steep`.
template <class D>
WEFT_LANE_INLINE Vec<D> direction(D d, Vec<D> x, Mask<D> steep, Vec<D> angle) {
  return select(steep, subtract_from_turns(d, 1, flip_sign(d, angle, x)),
                select(is_negative(x), subtract_from_turns(d, 2, angle), angle));
}

// asin(|x|) in the lanes of `central`, which are those where |x| <= 1/2, and acos(|x|) in the rest.
// The second is 2 asin(sqrt((1 - |x|) / 2)), so one short series serves both.
template <class D>
WEFT_LANE_INLINE Vec<D> asin_or_acos(D d, Vec<D> x, Mask<D> central) {
  const auto half = splat(d, 0.5);
  const auto z = select(central, x * x, neg_mul_add(abs(x), half, half));
  const auto root = sqrt(z);
  const auto leading = select(central, abs(x), root + root);
  return mul_add(leading * z, polynomial(d, z, series::kAsinSeries), leading);
}

template <class D>
WEFT_LANE_INLINE Vec<D> asin(D d, Vec<D> x) {
  const auto central = abs(x) <= splat(d, 0.5);
  const auto angle = asin_or_acos(d, x, central);
  return flip_sign(d, select(central, angle, subtract_from_turns(d, 1, angle)), x);
}

template <class D>
WEFT_LANE_INLINE Vec<D> acos(D d, Vec<D> x) {
  const auto central = abs(x) <= splat(d, 0.5);
  return direction(d, x, central, asin_or_acos(d, x, central));
}

// atan(min(x, y) / max(x, y)) for x, y >= 0. Equal operands give pi / 4, even zeros and infinities.
template <class D>
WEFT_LANE_INLINE Vec<D> angle_to_nearer_axis(D d, Vec<D> y, Vec<D> x) {
  const auto t = select(y > x, x, y) / select(y > x, y, x);
  const auto z = t * t;
  return select(y == x, splat(d, std::numbers::pi / 4),
                mul_add(t * z, polynomial(d, z, series::kAtanSeries), t));
}

template <class D>
WEFT_LANE_INLINE Vec<D> atan(D d, Vec<D> x) {
  const auto one = splat(d, 1);
  const auto angle = angle_to_nearer_axis(d, abs(x), one);
  return flip_sign(d, direction(d, one, abs(x) > one, angle), x);
}

template <class D>
WEFT_LANE_INLINE Vec<D> atan2(D d, Vec<D> y, Vec<D> x) {
  const auto origin = both(x == splat(d, 0), y == splat(d, 0));
  const auto angle = select(origin, splat(d, 0), angle_to_nearer_axis(d, abs(y), abs(x)));
  return flip_sign(d, direction(d, x, abs(y) > abs(x), angle), y);
}

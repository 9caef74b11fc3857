// sin, cos and tan.

// Three parts of pi / 2 reduce angles up to this accurately. Larger ones go to libm.
template <class D>
inline constexpr double kLargestAngle = by_type<D>(0x1p20, 0x1p40);

// |x| = n pi / 2 + r, for an integer n and |r| not much over pi / 4.
template <class D>
struct Quadrant {
  Vec<D> odd;    // Its sign bit is bit 0 of n.
  Vec<D> lower;  // Its sign bit is bit 1 of n.
  Vec<D> sin_r;
  Vec<D> cos_r;
};

template <class D>
WEFT_LANE_INLINE Quadrant<D> to_quadrant(D d, Vec<D> x) {
  constexpr int kSignBit = 8 * sizeof(LaneOf<D>) - 1;

  const auto rounder = splat(d, kRounder<D>);
  const auto rounded = mul_add(abs(x), splat(d, 2 / std::numbers::pi), rounder);
  const auto n = rounded - rounder;
  auto r = residual(d, abs(x), n, splat(d, kHalfPi<D>[0]));
  r = residual(d, r, n, splat(d, kHalfPi<D>[1]));
  r = neg_mul_add(n, splat(d, kHalfPi<D>[2]), r);
  const auto z = r * r;
  return {from_bits(d, shift_left<kSignBit>(bits_of(rounded))),
          from_bits(d, shift_left<kSignBit - 1>(bits_of(rounded))),
          mul_add(r * z, polynomial(d, z, series::kSinSeries), r),
          mul_add(z, polynomial(d, z, series::kCosSeries), splat(d, 1))};
}

// Replaces `result` in the lanes where x is too large for `to_quadrant`.
template <class D>
WEFT_LANE_INLINE Vec<D> patch_huge(D d, ScalarOp op, Vec<D> x, Vec<D> result) {
  const auto is_huge = abs(x) > splat(d, kLargestAngle<D>);
  if (const auto patch = patch_if_any(d, is_huge, result)) {
    result = select(is_huge, by_libm(d, op, x), result);
  }
  return result;
}

template <class D>
WEFT_LANE_INLINE Vec<D> sin(D d, Vec<D> x) {
  const auto q = to_quadrant(d, x);
  const auto value = select(is_negative(q.odd), q.cos_r, q.sin_r);
  return patch_huge(d, ScalarOp::kSin, x, flip_sign(d, value, q.lower ^ x));
}

template <class D>
WEFT_LANE_INLINE Vec<D> cos(D d, Vec<D> x) {
  const auto q = to_quadrant(d, x);
  const auto value = select(is_negative(q.odd), q.sin_r, q.cos_r);
  return patch_huge(d, ScalarOp::kCos, x, flip_sign(d, value, q.lower ^ q.odd));
}

template <class D>
WEFT_LANE_INLINE Vec<D> tan(D d, Vec<D> x) {
  const auto q = to_quadrant(d, x);
  const auto value =
      select(is_negative(q.odd), q.cos_r, q.sin_r) / select(is_negative(q.odd), q.sin_r, q.cos_r);
  return patch_huge(d, ScalarOp::kTan, x, flip_sign(d, value, q.odd ^ x));
}

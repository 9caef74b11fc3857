#include "weft/array/prim/exact.h"

#include "weft/array/base/op_scope.h"
#include "weft/array/context.h"
#include "weft/array/prim/call.h"
#include "weft/array/prim/common_type.h"
#include "weft/array/prim/custom_rule.h"
#include "weft/array/prim/literal.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/strings.h"
#include "weft/array/prim/traced_number.h"

namespace weft::detail::prim {
namespace {

using enum ScalarOp;

// Under this, the sum of two integers fits int64, as does twice one with room to spare.
constexpr double kLargestWhole = 0x1p61;

// Float32 holds every multiple of this up to 2^64.
constexpr int kLowBits = 40;
constexpr int64_t kHighUnit = int64_t{1} << kLowBits;

RangeCheck rounding_check(int64_t lowest) {
  return {.low = lowest,
          .high = kLargestInFloat32,
          .kind = RangeCheck::Kind::kValueError,
          .text =
              "float32 may round {value}, and the device has no float64; subtract an offset "
              "first, or allow the rounding with astype(float32)",
          .function = OpScope::current()};
}

// A number as an int64 and a float for the rest. For a modest one they are the nearest integer and
// a fraction. For a larger one they are its low bits and its high ones.
struct Parts {
  explicit Parts(const ArrayLike& number) {
    const Array x = widen_half(with_all_digits(number));
    const Array magnitude = map(kAbsolute, cast(x, float32));
    is_modest = map(kLess, magnitude, kLargestWhole);
    if (is_float(x.dtype())) {
      const Array high = map(kMultiply, map(kFloor, map(kDivide, x, kHighUnit)), kHighUnit);
      const Array low = select(map(kLessEqual, magnitude, 0x1p64), map(kSubtract, x, high), 0);
      whole = cast(select(is_modest, map(kRint, x), low), int64);
      rest = map(kSubtract, x, cast(whole, x.dtype()));
    } else {
      const Array wide = x.dtype() == uint64 ? x : cast(x, int64);
      const Array low = select(is_modest, wide, map(kBitwiseAnd, wide, kHighUnit - 1));
      whole = cast(low, int64);
      rest = cast(map(kSubtract, wide, low), float32);
    }
  }

  Array is_modest;
  Array whole;
  Array rest;
};

Array combine(ScalarOp op, const ArrayLike& a, const ArrayLike& b, Device device) {
  const DType wide = widest_float(device);
  if (is_complex(promotion_of(a, b).result())) return map(op, a, b, complex_dtype(wide));
  const bool has_integers = !is_float(dtype_of(a)) || !is_float(dtype_of(b));
  if (wide == float64 || !has_integers || !promotion_of(a, b).is_rounded_by(wide)) {
    return map(op, a, b, wide);
  }
  const Parts x(a);
  const Parts y(b);
  const Array wholes = map(op, transfer(x.whole, device), transfer(y.whole, device));
  const Array rests =
      map(op, transfer(cast(x.rest, wide), device), transfer(cast(y.rest, wide), device));
  // High bits that may yet cancel against the wholes join them.
  const Array size = map(kAbsolute, rests);
  const Array may_cancel =
      map(kBitwiseAnd, map(kLessEqual, kHighUnit, size), map(kLessEqual, size, 2 * kLargestWhole));
  const Array carry = stop_gradient(select(may_cancel, rests, 0));
  // The wholes are negated and subtracted, because adding their +0 would turn a -0 into +0.
  const Array negated = map(kNegative, map(kAdd, wholes, cast(carry, int64)));
  return map(kSubtract, map(kSubtract, rests, carry), cast(negated, wide));
}

// An int64 that rises with `x`. Integers get the even ones, and what lies between them the odd.
Array rank_among_integers(const ArrayLike& x) {
  const Parts parts(x);
  const Array near = map(kAdd, map(kMultiply, 2, parts.whole), cast(map(kSign, parts.rest), int64));
  // The bits of a magnitude rise with it, through infinity to NaN.
  const Array bits = bitcast(map(kAbsolute, cast(parts.rest, float32)), int32);
  // That leaves room for as many low bits as the float64 in which NumPy would compare them has.
  constexpr int kRoom = 31;
  const Array high =
      map(kAdd, map(kLeftShift, cast(bits, int64), kRoom), static_cast<int64_t>(2 * kLargestWhole));
  const Array signed_high = select(map(kLess, parts.rest, 0), map(kNegative, high), high);
  const Array far = map(kAdd, signed_high, map(kRightShift, parts.whole, kLowBits - kRoom));
  return select(parts.is_modest, near, far);
}

void refuse_if_long(const Scalar* number) {
  if (number == nullptr || !has_long_whole_part(*number)) return;
  rounding_check(0).fail(number->as<int64_t>());
}

}  // namespace

Device device_of(const ArrayLike& a, const ArrayLike& b) {
  for (const ArrayLike* x : {&a, &b}) {
    if (const Array* array = find_array(*x, has_a_device)) return array->device();
  }
  return current_device();
}

Array cast_exactly(const Array& x, DType dtype) {
  if (dtype != float32 || !Promotion().add(x.dtype()).is_rounded_by(dtype)) return cast(x, dtype);
  return cast(check_range(x, rounding_check(is_signed(x.dtype()) ? -kLargestInFloat32 : 0)), dtype);
}

Array convert_exactly(const ArrayLike& x, DType dtype) {
  if (dtype != float32 || is_traced_number(x)) return x.array(dtype);
  refuse_if_long(x.if_scalar());
  if (x.if_scalar() != nullptr) return x.array(dtype);
  const Array array = x.array();
  if (x.if_list() != nullptr) {
    const Literal list(x);
    for (const ArrayLike* leaf : list.leaves()) refuse_if_long(leaf->if_scalar());
  }
  return cast_exactly(array, dtype);
}

Array wide_sum(const ArrayLike& a, const ArrayLike& b) {
  return combine(kAdd, a, b, device_of(a, b));
}

Array wide_difference(const ArrayLike& a, const ArrayLike& b) {
  return combine(kSubtract, a, b, device_of(a, b));
}

std::array<Array, 2> comparable(const ArrayLike& a, const ArrayLike& b) {
  const Device device = device_of(a, b);
  const ScopedContext beside({.device = device});
  if (are_like_strings(dtype_of(a), dtype_of(b))) return rank_strings(a.array(), b.array());
  const int floats = is_inexact(dtype_of(a)) + is_inexact(dtype_of(b));
  if (floats == 0) return {a.array(), b.array()};
  const Promotion promotion = promotion_of_arrays({a, b});
  if (floats == 1 && is_float(promotion.result()) && widest_float(device) != float64 &&
      promotion.is_rounded_by(float32)) {
    return {transfer(rank_among_integers(a), device), transfer(rank_among_integers(b), device)};
  }
  const CommonType type(promotion);
  return {type.operand(a), type.operand(b)};
}

Array with_all_digits(const ArrayLike& x) {
  const bool is_written_out =
      x.if_scalar() != nullptr || (x.if_list() != nullptr && !Literal(x).holds_arrays());
  if (is_traced_number(x)) return x.array(x.if_array()->dtype());
  if (!is_written_out) return x.array();
  const ScopedContext host({.device = Device::cpu()});
  return as_array(x, float64);
}

}  // namespace weft::detail::prim

#include "weft/array/prim/exact.h"

#include <cmath>
#include <limits>

#include "weft/array/context.h"
#include "weft/array/core/op_scope.h"
#include "weft/array/prim/call.h"
#include "weft/array/prim/common_type.h"
#include "weft/array/prim/literal.h"
#include "weft/array/prim/map.h"
#include "weft/array/prim/traced_number.h"

namespace weft::detail::prim {
namespace {

using enum ScalarOp;

// Under this, the sum of two integers fits int64, as does twice one with room to spare.
constexpr double kLargestWhole = 0x1p61;

// Float32 holds every integer up to this.
constexpr int64_t kLargestInFloat32 = int64_t{1} << std::numeric_limits<float>::digits;

RangeCheck rounding_check(int64_t lowest) {
  return {.low = lowest,
          .high = kLargestInFloat32,
          .kind = RangeCheck::Kind::kValueError,
          .text =
              "float32 may round {value}, and the device has no float64; subtract an offset "
              "first, or allow the rounding with astype(float32)",
          .function = OpScope::current()};
}

// A number as the nearest integer, and a float for the rest. One too large for that is all rest.
struct Parts {
  explicit Parts(const ArrayLike& number) {
    const Array x = widen_half(with_all_digits(number));
    const Array rounded = is_float(x.dtype()) ? x : cast(x, float32);
    is_modest = map(kAbsolute, rounded) < kLargestWhole;
    whole = cast(select(is_modest, is_float(x.dtype()) ? map(kRint, x) : x, false), int64);
    rest = is_float(x.dtype()) ? x - cast(whole, x.dtype()) : select(is_modest, 0, rounded);
  }

  Array is_modest;
  Array whole;
  Array rest;
};

Array combine(ScalarOp op, const ArrayLike& a, const ArrayLike& b, Device device) {
  const DType wide = widest_float(device);
  const bool has_integers = !is_float(dtype_of(a)) || !is_float(dtype_of(b));
  if (wide == float64 || !has_integers || !promotion_of(a, b).is_rounded_by(wide)) {
    return map(op, a, b, wide);
  }
  const Parts x(a);
  const Parts y(b);
  const Array wholes = map(op, x.whole.to(device), y.whole.to(device));
  const Array rests = map(op, cast(x.rest, wide).to(device), cast(y.rest, wide).to(device));
  // Adding a zero would lose the sign of another.
  return rests - cast(-wholes, wide);
}

Device device_of(const ArrayLike& a, const ArrayLike& b) {
  for (const ArrayLike* x : {&a, &b}) {
    if (const Array* array = find_array(*x, has_a_device)) return array->device();
  }
  return current_device();
}

// An int64 that rises with `x`. Integers get the even ones, and what lies between them the odd.
Array rank_among_integers(const ArrayLike& x) {
  const Parts parts(x);
  const Array near = 2 * parts.whole + cast(map(kSign, parts.rest), int64);
  // The bits of a magnitude rise with it, through infinity to NaN.
  const Array bits = bitcast(map(kAbsolute, cast(parts.rest, float32)), int32);
  const Array far = cast(bits, int64) + static_cast<int64_t>(2 * kLargestWhole);
  return select(parts.is_modest, near, select(parts.rest < 0, -far, far));
}

}  // namespace

Array cast_exactly(const Array& x, DType dtype) {
  if (dtype != float32 || !Promotion().add(x.dtype()).is_rounded_by(dtype)) return cast(x, dtype);
  return cast(check_range(x, rounding_check(is_signed(x.dtype()) ? -kLargestInFloat32 : 0)), dtype);
}

Array convert_exactly(const ArrayLike& x, DType dtype) {
  if (dtype != float32 || is_traced_number(x)) return x.array(dtype);
  const Scalar* number = x.if_scalar();
  if (number == nullptr) return cast_exactly(x.array(), dtype);
  // Past 2^53 a double has been rounded itself.
  const double magnitude = std::abs(number->as<double>());
  if (magnitude > kLargestInFloat32 && magnitude < 0x1p53 && !number->is_float32()) {
    rounding_check(0).fail(number->as<int64_t>());
  }
  return x.array(dtype);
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
  const int floats = is_float(dtype_of(a)) + is_float(dtype_of(b));
  if (floats == 0) return {a.array(), b.array()};
  const Promotion promotion = promotion_of_arrays({a, b});
  if (floats == 1 && widest_float(device) != float64 && promotion.is_rounded_by(float32)) {
    return {rank_among_integers(a).to(device), rank_among_integers(b).to(device)};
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

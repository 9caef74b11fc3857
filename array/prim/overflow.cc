#include "weft/array/prim/overflow.h"

#include <memory>

#include "weft/array/base/op_scope.h"
#include "weft/array/prim/emit.h"
#include "weft/array/prim/map.h"

namespace weft::detail::prim {
namespace {

using enum ScalarOp;

RangeCheck int32_range() {
  return {.low = INT32_MIN,
          .high = INT32_MAX,
          .kind = RangeCheck::Kind::kValueError,
          .text = "a result overflows int32; convert an operand with astype(int64)",
          .function = OpScope::current()};
}

Map checked(ScalarOp op) { return {op, std::make_shared<const RangeCheck>(int32_range())}; }

// A power may wrap int64 too, and land anywhere. An estimate tells those apart.
Array wide_power(const Array& base, const Array& exponent) {
  constexpr int64_t kFarTooLarge = int64_t{1} << 32;
  const Array estimate = map(kPower, map(kAbsolute, cast(base, float32)), cast(exponent, float32));
  return select(map(kLess, estimate, kFarTooLarge),
                emit({kPower}, int64, cast(base, int64), cast(exponent, int64)), kFarTooLarge);
}

}  // namespace

Array widen_checked(const Array& x) { return checks_overflow(x.dtype()) ? cast(x, int64) : x; }

Array widen_terms(const Array& x) { return widen_checked(widen_half(x)); }

Array narrow_checked(const Array& x, DType dtype) {
  const bool may_overflow = checks_overflow(dtype) && x.dtype() != dtype;
  return cast(may_overflow ? check_range(x, int32_range()) : x, dtype);
}

Array checked_map(ScalarOp op, const Array& x) {
  return emit(op == kNegative || op == kAbsolute ? checked(op) : Map{op}, int32, x);
}

Array checked_map(ScalarOp op, const Array& a, const Array& b) {
  if (op == kAdd || op == kSubtract || op == kMultiply) return emit(checked(op), int32, a, b);
  if (op == kPower) return narrow_checked(wide_power(a, b), int32);
  Array result = emit({op}, int32, a, b);
  // These two overflow only by giving 2^31, which wraps to the one value without a magnitude.
  if (op == kGcd) return checked_map(kAbsolute, result);
  if (op != kFloorDivide) return result;
  const Array flips = map(kEqual, b, -1);
  return select(flips, checked_map(kNegative, select(flips, a, 0)), result);
}

}  // namespace weft::detail::prim

#include "weft/ops/math/floating.h"

#include <cmath>

#include "weft/ops/common/ufunc.h"
#include "weft/ops/math/float_format.h"
#include "weft/ops/math/generated/scopes.h"

namespace weft {
namespace {

using namespace detail;
using enum ScalarOp;

Array clamp(const Array& n, int low, int high) {
  return prim::map(kMinimum, prim::map(kMaximum, n, low), high);
}

// For exponents of normal numbers.
Array power_of_two(const Array& exponent, DType dtype) {
  const FloatFormat format(dtype);
  const Array stored = prim::cast(exponent + format.bias(), format.unsigned_dtype());
  return prim::bitcast(stored << format.fraction_bits, dtype);
}

// `x` is float32 or float64. Three normal factors span the whole range. The one furthest from 1
// comes last, so that an earlier product can be rounded only if the result is zero.
Array times_power_of_two(const Array& x, const Array& exponent) {
  const int reach = FloatFormat(x.dtype()).bias() - 1;
  const Array wide = exponent.dtype() == int32 ? exponent : prim::cast(exponent, int64);
  // Arithmetic in int16 needs no check for overflow.
  const Array whole = prim::cast(clamp(wide, -3 * reach, 3 * reach), int16);
  const Array last = clamp(whole, -reach, reach);
  const Array middle = clamp(whole - last, -reach, reach);
  return x * power_of_two(whole - last - middle, x.dtype()) * power_of_two(middle, x.dtype()) *
         power_of_two(last, x.dtype());
}

Array scaled(const ArrayLike& x1, const ArrayLike& x2, std::optional<DType> dtype) {
  const Array exponent = x2.array();
  if (promote(exponent.dtype(), int64) != int64) {
    throw DTypeError(message("int64 must hold the exponent, got {}", exponent.dtype()));
  }
  const Array x = operand_for(kCbrt, x1, dtype);
  return prim::cast(times_power_of_two(prim::widen_half(x), exponent), x.dtype());
}

// An operand that is taken apart. A number or a list keeps all its digits until then.
struct Whole {
  Whole(const ArrayLike& x, std::optional<DType> requested)
      : dtype(prim::computing_dtype(kCbrt, {&x}, requested)), device(prim::device_of(x, x)) {
    const Array exact = prim::with_all_digits(x);
    value =
        prim::widen_half(is_float(exact.dtype()) && !requested ? exact : prim::cast(exact, dtype));
  }

  Array round(const Array& part) const { return prim::transfer(prim::cast(part, dtype), device); }

  DType dtype;
  Device device;
  Array value;
};

// The neighbour of `x` that is further from zero, or nearer. The bits of a magnitude count up with
// it.
Array neighbour(const Array& x, const ArrayLike& is_further) {
  const Array bits = prim::bitcast(x, FloatFormat(x.dtype()).unsigned_dtype());
  return prim::bitcast(prim::select(is_further, bits + 1, bits - 1), x.dtype());
}

}  // namespace

Array ldexp(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  if (x1.if_array() != nullptr) return call_ufunc("ldexp", scaled, options.dtype, x1, x2);
  // As a number or a list, the exponent would be widened with `x1`.
  return call_ufunc("ldexp", scaled, options.dtype, x1, ArrayLike(x2.array()));
}

FrexpResult frexp(const ArrayLike& x) {
  const auto scope = scope_of::frexp(x);
  const Whole whole(x, none);
  const FloatFormat format(whole.value.dtype());
  const Array magnitude = prim::map(kAbsolute, prim::stop_gradient(whole.value));
  // A subnormal number shows its exponent once it is scaled up.
  constexpr int kLift = 64;
  const Array is_small = magnitude < std::ldexp(1.0, 1 - format.bias());
  const Array normal = prim::select(is_small, whole.value * std::ldexp(1.0, kLift), whole.value);
  const int field = 2 * format.bias() + 1;
  const Array bits = prim::bitcast(prim::stop_gradient(normal), format.unsigned_dtype());
  const Array stored = (bits >> format.fraction_bits) & field;
  // This is 4 over the power of two, which unlike its reciprocal is always normal.
  const Array scale = prim::bitcast((stored ^ field) << format.fraction_bits, normal.dtype());
  const Array found = prim::select(is_small, stored - kLift, stored) - (format.bias() - 1);
  const Array is_regular = (magnitude > 0) & (magnitude < inf);
  return {whole.round(prim::select(is_regular, normal * scale * 0.25, whole.value)),
          prim::transfer(prim::cast(prim::select(is_regular, found, 0), int32), whole.device)};
}

ModfResult modf(const ArrayLike& x, const UfuncOptions& options) {
  const auto scope = scope_of::modf(x, options);
  const Whole whole(x, options.dtype);
  const Array sign = prim::map(kCopysign, 1, prim::stop_gradient(whole.value));
  const Array magnitude = whole.value * sign;
  const Array fraction =
      prim::select(magnitude == inf, 0, magnitude - prim::map(kTrunc, magnitude));
  return {whole.round(fraction * sign), whole.round(prim::map(kTrunc, whole.value))};
}

Array nextafter(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) {
  const auto scope = scope_of::nextafter(x1, x2, options);
  const auto [given, goal] = operands_for(kCopysign, x1, x2, options.dtype);
  const Array x = prim::broadcast(given, detail::broadcast_shapes(given.shape(), goal.shape()));
  // A zero leaves with the sign of the goal.
  const Array start = prim::select(x == 0, prim::map(kCopysign, 0, goal), x);
  const Array next = neighbour(start, (x == 0) | ((x < goal) == (x > 0)));
  const Array stays = prim::select(x == x, goal, x);  // NOLINT(misc-redundant-expression)
  const Array result = prim::stop_gradient(prim::select((x < goal) | (x > goal), next, stays));
  const auto identity = [](const prim::Reversal& r) { return std::vector{r.cotangents[0]}; };
  return prim::with_derivative({&result, 1}, {&x, 1}, identity)[0];
}

Array spacing(const ArrayLike& x, const UfuncOptions& options) {
  const auto scope = scope_of::spacing(x, options);
  const Array value = operand_for(kCbrt, x, options.dtype);
  const Array magnitude = prim::map(kAbsolute, value);
  const Array gap = neighbour(magnitude, true) - prim::stop_gradient(magnitude);
  return prim::select(value < 0, -gap, gap);
}

}  // namespace weft

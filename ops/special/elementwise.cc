#include "weft/ops/special/elementwise.h"

#include <array>
#include <initializer_list>
#include <optional>
#include <vector>

#include "weft/array/host.h"
#include "weft/array/prim.h"
#include "weft/ops/common/ufunc.h"

namespace weft::detail {
namespace {

using enum ScalarOp;
using prim::map;
using prim::stop_gradient;

// That of `exp`, except that narrow integers give float32, as in SciPy.
template <class... Operands>
DType result_dtype(std::optional<DType> requested, const Operands&... operands) {
  const DType dtype = prim::computing_dtype(kExp, {&operands...}, requested);
  if (is_complex(dtype)) refuse_opaque(dtype);
  const bool stays = requested || prim::promotion_of(operands...).has_float_array();
  return is_half(dtype) && !stays ? float32 : dtype;
}

// A rule cannot tell which zeros of its cotangent come from a branch that was not taken, so it lets
// them all stop an infinite slope. That would give `1 / gamma(x)` a slope of 0 at 0. So the poles
// bypass the rule, by way of ordinary operations, which can tell.
Array except_at_poles(const Array& y, const Array& x) {
  if (!is_tracked(y)) return y;
  const Array zero = x - stop_gradient(x);
  const Array is_regular = (map(kAbsolute, y) < inf) | (zero != 0);
  return prim::select(is_regular, y, stop_gradient(y) + map(kSqrt, zero * zero));
}

}  // namespace

Array call_special(const char* name, UnaryFormula formula, const ArrayLike& x,
                   const UfuncOptions& options) {
  const auto rule = [formula](const ArrayLike& given, std::optional<DType> requested) {
    const DType dtype = result_dtype(requested, given);
    return prim::cast(formula(prim::widen_half(given.array(dtype))), dtype);
  };
  return call_ufunc(name, rule, options.dtype, x);
}

Array call_special(const char* name, BinaryFormula formula, const ArrayLike& a, const ArrayLike& b,
                   const UfuncOptions& options) {
  const auto rule = [formula](const ArrayLike& first, const ArrayLike& second,
                              std::optional<DType> requested) {
    const DType dtype = result_dtype(requested, first, second);
    const auto [x, y] = operands_for(kExp, first, second, dtype);
    return prim::cast(formula(prim::widen_half(x), prim::widen_half(y)), dtype);
  };
  return call_ufunc(name, rule, options.dtype, a, b);
}

Array with_slope(UnaryFormula formula, BinaryFormula slope, const Array& x) {
  const auto backward = [slope](const prim::Reversal& at) {
    return std::vector{map(kMulZero, at.cotangents[0], slope(at.inputs[0], at.results[0]))};
  };
  const Array y = formula(stop_gradient(x));
  return except_at_poles(prim::with_derivative({&y, 1}, {&x, 1}, backward)[0], x);
}

Array with_slopes(BinaryFormula formula, BinaryFormula slope, const Array& a, const Array& b) {
  const auto backward = [slope](const prim::Reversal& at) {
    std::vector parts(2, at.cotangents[0]);  // Of the right shape, even if it is not wanted.
    for (const int i : {0, 1}) {
      if (!at.wanted[i]) continue;
      parts[i] = map(kMulZero, at.cotangents[0], slope(at.inputs[i], at.inputs[1 - i]));
    }
    return parts;
  };
  const Array y = formula(stop_gradient(a), stop_gradient(b));
  const std::array inputs = {prim::broadcast(a, y.shape()), prim::broadcast(b, y.shape())};
  return except_at_poles(prim::with_derivative({&y, 1}, inputs, backward)[0], a + b);
}

}  // namespace weft::detail

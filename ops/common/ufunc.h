#pragma once

#include <array>
#include <optional>

#include "weft/array/prim.h"
#include "weft/ops/common/options.h"

// What the elementwise functions are defined with.
namespace weft::detail {

// Operands as `op` would receive them: for a composition that has the dtype rule of that op.
Array operand_for(ScalarOp op, const ArrayLike& x, std::optional<DType> requested);
std::array<Array, 2> operands_for(ScalarOp op, const ArrayLike& x1, const ArrayLike& x2,
                                  std::optional<DType> requested);

// A ufunc's rule is a scalar op, or a function of the operands and the `dtype` argument.
template <class Rule, class... Operands>
Array call_ufunc(const char* name, Rule rule, std::optional<DType> dtype,
                 const Operands&... operands) {
  const CallScope scope(name, operands..., Attribute("dtype", dtype));
  const auto apply = [&](const auto&... all) {
    if constexpr (std::same_as<Rule, ScalarOp>) {
      return prim::map(rule, all..., dtype);
    } else {
      return rule(all..., dtype);
    }
  };
  return dtype ? apply(operands...) : prim::keeping_digits(apply, operands...);
}

}  // namespace weft::detail

#define WEFT_UNARY_UFUNC(name, rule)                            \
  Array name(const ArrayLike& x, const UfuncOptions& options) { \
    return detail::call_ufunc(#name, rule, options.dtype, x);   \
  }

#define WEFT_BINARY_UFUNC(name, rule)                                                 \
  Array name(const ArrayLike& x1, const ArrayLike& x2, const UfuncOptions& options) { \
    return detail::call_ufunc(#name, rule, options.dtype, x1, x2);                    \
  }

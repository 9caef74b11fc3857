#include "weft/gpu/passes/passes.h"
#include "weft/gpu/passes/rewrite.h"

namespace weft::detail::gpu {

Shader prevent_regrouping(const Shader& shader) {
  return rewrite(shader, [](const Statement& s, const Values& operands) -> std::optional<Value> {
    using enum Op;
    const bool is_arithmetic = s.op == kAdd || s.op == kSubtract || s.op == kMultiply ||
                               (s.op == kMultiplyAdd && s.immediate == 0);
    if (!is_arithmetic || !is_float(s.type)) return std::nullopt;
    return hidden(emit_with(s, operands));
  });
}

}  // namespace weft::detail::gpu

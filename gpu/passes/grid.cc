#include "weft/gpu/passes/passes.h"
#include "weft/gpu/passes/rewrite.h"

namespace weft::detail::gpu {

Shader count_groups_from(const Shader& shader, int word) {
  return rewrite(shader, [&](const Statement& statement, const Values&) {
    return statement.op == Op::kGroup ? std::optional(group() + parameter(word)) : std::nullopt;
  });
}

Shader fold_grid(const Shader& shader) {
  return build(shader.declarations(), [&] {
    const Value row = emit({.op = Op::kGroup, .type = Type::kU32, .immediate = 1});
    const Value number = row * kGroupsInRow + group();
    // All the threads of a group agree on this, so barriers stay in uniform control flow.
    when(number < parameter(0), [&] {
      replay(shader, [&](const Statement& statement, const Values&) {
        return statement.op == Op::kGroup ? std::optional(number) : std::nullopt;
      });
    });
  });
}

}  // namespace weft::detail::gpu

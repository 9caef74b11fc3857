#include <vector>

#include "weft/gpu/passes/passes.h"
#include "weft/gpu/passes/rewrite.h"

namespace weft::detail::gpu {
namespace {

// Control flow counts as one. A write to a variable matters only if something reads it.
bool has_effect(const Statement& statement) {
  if (statement.type == Type::kNone) return statement.op != Op::kWrite;
  return statement.memory >= 0 && statement.op != Op::kLoad;
}

std::vector<bool> find_live(const std::vector<Statement>& statements) {
  std::vector<bool> live(statements.size());
  // A write can follow the read that needs it, so sweeps go on while they find new variables.
  for (bool again = true; again;) {
    again = false;
    for (Id id = static_cast<Id>(statements.size()) - 1; id >= 0; --id) {
      const Statement& statement = statements[id];
      const bool is_read_later = statement.op == Op::kWrite && live[statement.operands[0]];
      if (!live[id] && !has_effect(statement) && !is_read_later) continue;
      live[id] = true;
      again |= statement.op == Op::kRead && !live[statement.operands[0]];
      for (const Id operand : statement.operands) {
        if (operand != kNoId) live[operand] = true;
      }
    }
  }
  return live;
}

}  // namespace

Shader drop_dead_statements(const Shader& shader) {
  const std::vector<bool> live = find_live(shader.statements);
  Id id = 0;
  return rewrite(shader, [&](const Statement&, const Values&) {
    return live[id++] ? std::nullopt : std::optional(Value());
  });
}

}  // namespace weft::detail::gpu

#include <array>

#include "weft/gpu/passes/passes.h"
#include "weft/gpu/passes/rewrite.h"

namespace weft::detail::gpu {
namespace {

std::optional<Value> extend_statement(const Statement& statement, const Values& operands) {
  const bool to_wide_integer = statement.type == Type::kI64 || statement.type == Type::kU64;
  if (statement.op != Op::kConvert || !to_wide_integer || operands[0].type() != Type::kI32) {
    return std::nullopt;
  }
  const Value x = operands[0];
  return from_words(std::array{bitcast(x, Type::kU32), bitcast(x >> 31, Type::kU32)},
                    statement.type);
}

}  // namespace

Shader extend_signs_by_shifting(const Shader& shader) { return rewrite(shader, extend_statement); }

}  // namespace weft::detail::gpu

#include "weft/gpu/passes/rewrite.h"

#include <vector>

namespace weft::detail::gpu {

void replay(const Shader& shader, const Rule& rule) {
  std::vector<Value> replacements;
  replacements.reserve(shader.statements.size());
  for (const Statement& statement : shader.statements) {
    Values operands;
    for (const Id id : statement.operands) {
      if (id != kNoId) operands.push_back(replacements[id]);
    }
    const std::optional<Value> replacement = rule(statement, operands);
    replacements.push_back(replacement ? *replacement : emit_with(statement, operands));
  }
}

Shader rewrite(const Shader& shader, const Rule& rule) {
  return build(shader.declarations(), [&] { replay(shader, rule); });
}

Value emit_with(Statement statement, const Values& operands) {
  for (int i = 0; i < operands.size(); ++i) statement.operands[i] = operands[i].id();
  return emit(statement);
}

Value with_top_word_xor(Value x, Value mask) {
  Values words = words_of(x);
  words.back() = words.back() ^ mask;
  return from_words(words, x.type());
}

// The count of groups is never 0.
Value hidden(Value x) { return with_top_word_xor(x, convert(parameter(0) == 0, Type::kU32)); }

std::optional<Value> move_by_words(const Statement& statement, const Values& operands) {
  const Type type = statement.type;
  Values words;
  switch (statement.op) {
    case Op::kConstant:
      for (int i = 0; i <= is_wide(type); ++i) {
        words.push_back(constant_bits(Type::kU32, statement.immediate >> 32 * i));
      }
      break;
    case Op::kBitcast:
      words = words_of(operands[0]);
      break;
    case Op::kWord:
      return words_of(operands[0])[statement.immediate];
    case Op::kSelect:
      for (const Values others = words_of(operands[2]); const Value word : words_of(operands[1])) {
        words.push_back(select(operands[0], word, others[words.size()]));
      }
      break;
    case Op::kVariable:
    case Op::kRead:
      for (const Value word : words_of(operands[0])) words.push_back(builtin(statement.op, word));
      break;
    case Op::kWrite:
      words = words_of(operands[1]);
      for (int i = 0; const Value place : words_of(operands[0])) {
        emit({.op = Op::kWrite, .operands = {place.id(), words[i++].id(), kNoId, kNoId, kNoId}});
      }
      return Value();
    default:
      return std::nullopt;
  }
  return from_words(words, type);
}

}  // namespace weft::detail::gpu

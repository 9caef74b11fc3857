#include <map>
#include <tuple>
#include <vector>

#include "weft/gpu/passes/passes.h"
#include "weft/gpu/passes/rewrite.h"

namespace weft::detail::gpu {
namespace {

// Whether its value depends on nothing but its operands.
bool is_pure(const Statement& statement) {
  using enum Op;
  const Op op = statement.op;
  return statement.type != Type::kNone && statement.memory < 0 && op != kVariable && op != kRead &&
         op != kShuffleXor && op != kMatrixMultiplyAdd;
}

// The pure values of the blocks that are open.
class Available {
 public:
  Value find_or_emit(Statement statement, const Values& operands) {
    for (int i = 0; i < operands.size(); ++i) statement.operands[i] = operands[i].id();
    const auto [entry, is_new] = values_.try_emplace(
        {statement.op, statement.type, statement.operands, statement.immediate});
    if (is_new) {
      entry->second = emit(statement);
      blocks_.back().push_back(entry);
    }
    return entry->second;
  }

  void open_block() { blocks_.emplace_back(); }
  void close_block() {
    for (const auto entry : blocks_.back()) values_.erase(entry);
    blocks_.pop_back();
  }

 private:
  using Known = std::map<std::tuple<Op, Type, decltype(Statement::operands), uint64_t>, Value>;

  Known values_;
  std::vector<std::vector<Known::iterator>> blocks_ = {{}};
};

}  // namespace

Shader number_values(const Shader& shader) {
  return build(shader.declarations(), [&] {
    Available available;
    for (const Statement& statement : shader.statements) {
      if (statement.op == Op::kConstant) available.find_or_emit(statement, {});
    }
    replay(shader, [&](const Statement& statement, const Values& operands) -> std::optional<Value> {
      using enum Op;
      const Op op = statement.op;
      if (op == kElse || op == kEndIf || op == kEndLoop) available.close_block();
      if (op == kIf || op == kElse || op == kLoop) available.open_block();
      if (!is_pure(statement)) return std::nullopt;
      return available.find_or_emit(statement, operands);
    });
  });
}

}  // namespace weft::detail::gpu

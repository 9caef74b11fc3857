#include "weft/gpu/passes/passes.h"
#include "weft/gpu/passes/rewrite.h"

namespace weft::detail::gpu {
namespace {

// From here on, an f64 has no fraction.
constexpr double kWhole = 0x1p52;

// The first sum loses the fraction. The second cannot cancel it, since sums are never regrouped.
Value nearest_whole(Value x) {
  const Value away = select(x < 0, constant(Type::kF64, -kWhole), kWhole);
  const Value shift = select(-kWhole < x && x < kWhole, away, 0);
  return x + shift - shift;
}

std::optional<Value> round_statement(const Statement& statement, const Values& operands) {
  const Op op = statement.op;
  const bool rounds = op == Op::kRint || op == Op::kFloor || op == Op::kTrunc;
  if (!rounds || statement.type != Type::kF64) return std::nullopt;
  const Value x = operands[0];
  const Value nearest = nearest_whole(x);
  if (op == Op::kRint) return nearest;
  const Value below = select(x < nearest, nearest - 1, nearest);
  if (op == Op::kFloor) return below;
  return select(x < 0, select(nearest < x, nearest + 1, nearest), below);
}

}  // namespace

Shader round_float64_by_addition(const Shader& shader) { return rewrite(shader, round_statement); }

}  // namespace weft::detail::gpu

#include <bit>
#include <cmath>
#include <limits>

#include "weft/gpu/passes/passes.h"
#include "weft/gpu/passes/rewrite.h"

namespace weft::detail::gpu {
namespace {

constexpr uint32_t kSignBit = 0x80000000;

// A signed integer that orders numbers as their floats do, with one zero.
struct Rank {
  Value key;
  Value is_number;
};

template <class Float, class Bits>
Rank rank_as(Value x, Type integer) {
  const Value bits = bitcast(x, integer);
  const Value magnitude = bits & std::numeric_limits<Bits>::max();
  return {select(bits < 0, -magnitude, magnitude),
          magnitude <= std::bit_cast<Bits>(std::numeric_limits<Float>::infinity())};
}

Rank rank(Value x) {
  return is_wide(x.type()) ? rank_as<double, int64_t>(x, Type::kI64)
                           : rank_as<float, int32_t>(x, Type::kI32);
}

Value compare(Op op, const Rank& a, const Rank& b) {
  if (op == Op::kNotEqual) return a.key != b.key || !a.is_number;
  if (op == Op::kEqual) return a.key == b.key && a.is_number;
  return (op == Op::kLess ? a.key < b.key : a.key <= b.key) && a.is_number && b.is_number;
}

bool is_normal(const Statement& constant) {
  return is_wide(constant.type)
             ? std::isnormal(std::bit_cast<double>(constant.immediate))
             : std::isnormal(std::bit_cast<float>(static_cast<uint32_t>(constant.immediate)));
}

std::optional<Value> guard(const Statement& statement, const Values& operands) {
  const bool takes_float = !operands.empty() && is_float(operands.back().type());
  if (!takes_float && !is_float(statement.type)) return std::nullopt;
  switch (statement.op) {
    case Op::kEqual:
    case Op::kNotEqual:
    case Op::kLess:
    case Op::kLessEqual:
      return compare(statement.op, rank(operands[0]), rank(operands[1]));
    case Op::kNegate:
      return with_top_word_xor(operands[0], kSignBit);
    case Op::kConstant:
      if (is_normal(statement)) return std::nullopt;
      // WGSL refuses what it can tell is not finite, and drivers fold a product with a zero that
      // they can see.
      return hidden(*move_by_words(statement, {}));
    // Drivers fold `x - x` and `x + -x` to 0, and `x / x` to 1, also where two loads have one
    // address.
    case Op::kAdd:
      return operands[0] + hidden(operands[1]);
    case Op::kSubtract:
      return operands[0] - hidden(operands[1]);
    case Op::kDivide:
      return operands[0] / hidden(operands[1]);
    default:
      return move_by_words(statement, operands);
  }
}

}  // namespace

Shader guard_special_values(const Shader& shader) { return rewrite(shader, guard); }

}  // namespace weft::detail::gpu

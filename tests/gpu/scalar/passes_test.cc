#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/gpu/passes/legalize.h"
#include "weft/tests/gpu/scalar/cases.h"
#include "weft/tests/gpu/scalar/interpreter.h"

namespace weft::detail::gpu {
namespace {

using enum Type;
using Function = std::function<Value(Value a, Value b)>;

constexpr Capabilities kMinimal = {.float64 = true};

int count(const Shader& shader, Op op) {
  return static_cast<int>(std::ranges::count(shader.statements, op, &Statement::op));
}

// What a minimal device could not be trusted with.
bool is_illegal(const Shader& shader, const Statement& s) {
  const bool takes_float =
      s.operands[1] != kNoId && is_float(shader.statements[s.operands[1]].type);
  const bool compares = s.type == kBool && takes_float;
  if (s.op == Op::kConstant && is_float(s.type)) {
    return !std::isfinite(decode(s.immediate, is_wide(s.type) ? float64 : float32));
  }
  const bool moves = s.op == Op::kSelect || s.op == Op::kNegate;
  const bool rounds = s.op == Op::kFloor || s.op == Op::kTrunc || s.op == Op::kRint;
  return s.type == kI64 || s.type == kU64 || compares || (moves && is_float(s.type)) ||
         (rounds && s.type == kF64);
}

void expect_same_when_legal(Type type, DType dtype, const std::vector<Function>& functions) {
  const std::vector<Column> operands = operands_for({ScalarOp::kAdd, dtype, dtype}, 3000);
  for (size_t i = 0; i < functions.size(); ++i) {
    SCOPED_TRACE(testing::Message() << dtype << " function " << i);
    const Shader shader = map_shader(std::array{type, type},
                                     [&](const Values& x) { return functions[i](x[0], x[1]); });
    const Shader legal = legalize(shader, kMinimal);
    for (const Statement& statement : legal.statements) ASSERT_FALSE(is_illegal(legal, statement));
    EXPECT_EQ(interpret_map(legal, {}, operands), interpret_map(shader, {}, operands));
  }
}

const std::vector<Function> kOnAnyNumber = {
    [](Value a, Value) { return -a; },
    [](Value a, Value b) { return a == b; },
    [](Value a, Value b) { return a != b; },
    [](Value a, Value b) { return a < b; },
    [](Value a, Value b) { return a <= b; },
    [](Value a, Value b) { return select(a < b, a, 7); },
    [](Value a, Value b) {
      const Variable x(a);
      const Variable y(b);
      for_range(0, 3, 1, [&](Value) {
        const Value first = x;
        when(first < y, [&] { x = -y; });
        y = first;
      });
      return x.get();
    },
};

TEST(LegalizeTest, PairsOfWordsComputeAsWideIntegersDo) {
  const std::vector<Function> functions = {
      [](Value a, Value b) { return a + b; },
      [](Value a, Value b) { return a - b; },
      [](Value a, Value b) { return a * b; },
      [](Value a, Value b) { return (a & b) ^ (~a | 0x123456789abcdef); },
      [](Value a, Value b) { return a << (convert(b, kU32) & 63); },
      [](Value a, Value b) { return a >> (convert(b, kU32) & 63); },
      [](Value a, Value b) { return bitcast(a, kU64) / greater(bitcast(b, kU64), 1); },
      [](Value a, Value b) { return bitcast(a, kU64) % greater(bitcast(b, kU64), 1); },
      [](Value a, Value) { return convert(a, kF32); },
      [](Value a, Value) { return convert(a, kF64); },
      [](Value a, Value) { return convert(convert(a, kI32), a.type()); },
      [](Value a, Value) { return convert(convert(a, kU32), a.type()); },
      [](Value a, Value b) { return convert(a, kI64) < convert(b, kI64); },
      [](Value a, Value) { return convert(convert(a >> 1, kF32) * 0.75, a.type()); },
      [](Value a, Value) { return convert(convert(a, kF64) * 0.75, a.type()); },
      [](Value a, Value) { return bitcast(bitcast(a >> 2, kF64), a.type()); },
  };
  for (const auto& list : {functions, kOnAnyNumber}) {
    expect_same_when_legal(kI64, int64, list);
    expect_same_when_legal(kU64, uint64, list);
  }
}

TEST(LegalizeTest, FloatsCompareAndMoveTheSameByTheirBits) {
  std::vector<Function> functions = kOnAnyNumber;
  functions.emplace_back([](Value a, Value b) {
    using Limits = std::numeric_limits<double>;
    return select(a < Limits::infinity(), b, Limits::quiet_NaN());
  });
  expect_same_when_legal(kF32, float32, functions);
  expect_same_when_legal(kF64, float64, functions);
}

TEST(LegalizeTest, Float64IsRoundedByAdditionAtEveryMagnitude) {
  std::vector<double> numbers;
  for (int exponent = -2; exponent <= 70; ++exponent) {
    for (const double step : {-1.5, -0.75, -0.5, 0.0, 0.25, 0.5, 1.0, 1.5}) {
      numbers.push_back(std::ldexp(1, exponent) + step);
      numbers.push_back(-numbers.back());
    }
  }
  std::vector<Column> operands(1);
  for (const double x : numbers) operands[0].push_back(encode(x, float64));

  for (const Op op : {Op::kFloor, Op::kTrunc, Op::kRint}) {
    const Shader shader =
        map_shader(std::array{kF64}, [&](const Values& x) { return builtin(op, x[0]); });
    for (const bool keeps : {false, true}) {
      const Shader legal = legalize(shader, {.float64 = true, .keeps_special_values = keeps});
      EXPECT_EQ(count(legal, op), 0);
      const Column results = interpret_map(legal, {}, operands);
      for (size_t i = 0; i < numbers.size(); ++i) {
        const double x = numbers[i];
        const double whole = op == Op::kFloor   ? std::floor(x)
                             : op == Op::kTrunc ? std::trunc(x)
                                                : std::rint(x);
        ASSERT_EQ(decode(results[i], float64), whole) << x;
      }
    }
  }
}

TEST(LegalizeTest, EachGroupOfAFoldedGridRunsOnceAndSpareOnesDoNothing) {
  const Shader shader = legalize(build({1, {{MemoryInfo::Kind::kOutput}}, {}},
                                       [] { atomic(Op::kAtomicAdd, MemoryId{0}, group(), 1); }),
                                 {});
  constexpr uint32_t kGroups = kGroupsInRow + 5;
  std::vector<Memory> memories = {Memory(kGroups)};
  for (uint32_t i = 0; i < 2 * kGroupsInRow; ++i) {
    interpret(shader, {}, std::array{kGroups}, memories, {i % kGroupsInRow, i / kGroupsInRow});
  }
  EXPECT_THAT(memories[0], testing::Each(1));
}

TEST(LegalizeTest, DropsUnusedValuesAndUnreadVariables) {
  const auto function = [](const Values& x) {
    const Variable unread(x[1] / 3);
    const Variable earlier(x[0]);
    const Variable result(x[0]);
    for_range(0, 2, 1, [&](Value) {
      unread = unread ^ x[1];
      result = earlier;
      earlier = x[0] + 1;
    });
    return result.get();
  };
  const Shader shader = legalize(map_shader(std::array{kU32, kU32}, function), {});
  EXPECT_EQ(count(shader, Op::kDivide) + count(shader, Op::kXor), 0);
  EXPECT_EQ(count(shader, Op::kLoad), 1);
  EXPECT_THAT(interpret_map(shader, {}, std::vector<Column>{{5}, {9}}), testing::ElementsAre(6));
}

TEST(ValueNumberingTest, SharesAValueOnlyWithBlocksInsideItsOwn) {
  const Shader shader = map_shader(std::array{kU32, kU32}, [](const Values& x) {
    const Variable total(x[0] / 3);
    when(
        x[0] < x[1], [&] { total = total + x[0] / 3 + x[1] / 5; },
        [&] { total = total + x[1] / 5; });
    return total + x[1] / 5;
  });
  const Shader legal = legalize(shader, kMinimal);
  EXPECT_EQ(count(legal, Op::kDivide), count(shader, Op::kDivide) - 1);
  const std::vector<Column> operands = {{9, 30}, {25, 10}};
  EXPECT_EQ(interpret_map(legal, {}, operands), (Column{3 + 3 + 5 + 5, 10 + 2 + 2}));
}

}  // namespace
}  // namespace weft::detail::gpu

#include "weft/gpu/scalar/scalar_ops.h"

#include <vector>

#include "gtest/gtest.h"
#include "weft/gpu/passes/legalize.h"
#include "weft/gpu/passes/rewrite.h"
#include "weft/gpu/scalar/register_type.h"
#include "weft/tests/gpu/scalar/cases.h"
#include "weft/tests/gpu/scalar/interpreter.h"
#include "weft/tests/gpu/scalar/reference.h"

namespace weft::detail::gpu {
namespace {

using enum ScalarOp;

constexpr Capabilities kEverything = {.int64 = true, .float64 = true, .keeps_special_values = true};
constexpr Machine kHostile = {.fuses = true, .flushes = true, .is_sloppy = true};

Shader shader_of(const Case& c, const Capabilities& capabilities) {
  SmallVector<Type, kMaxArity> types;
  for (int i = 0; i < info(c.op).arity; ++i) types.push_back(register_type(c.operand_dtype(i)));
  const Shader shader = map_shader(types, [&](Values operands) {
    const bool extends = detail::is_signed(c.from) && c.from.itemsize() < 4;
    const int spare = 32 - 8 * static_cast<int>(c.from.itemsize());
    for (Value& x : operands) x = extends && x.type() == Type::kI32 ? x << spare >> spare : x;
    const Value result = apply_op(c.op, operands, c.from, c.to);
    EXPECT_EQ(result.type(), register_type(c.to)) << c.name();
    return result;
  });
  return legalize(shader, capabilities);
}

Column run(const Case& c, std::span<const Column> operands, const Machine& machine,
           const Capabilities& capabilities = kEverything) {
  Column results = interpret_map(shader_of(c, capabilities), machine, operands);
  if (!detail::is_signed(c.to) || c.to.itemsize() >= 4) return results;
  for (uint64_t& bits : results) {
    const auto extended = static_cast<int32_t>(bits);
    bits &= (1 << 8 * c.to.itemsize()) - 1;
    EXPECT_EQ(extended, decode(bits, c.to)) << c.name();
  }
  return results;
}

void expect_all_right(const Machine& machine, const Capabilities& capabilities) {
  for (const ScalarOpInfo& row : kBackendOps) {
    for (const Case& c : cases_of(row.op)) {
      const std::vector<Column> operands = operands_for(c, c.to.itemsize() < 4 ? 500 : 4000);
      expect_right(c, operands, run(c, operands, machine, capabilities), machine.flushes);
    }
  }
}

// Expects exactly `results` from float32 and float64 on both kinds of machine.
void expect_exact(ScalarOp op, const std::vector<std::vector<double>>& operands,
                  const std::vector<double>& results) {
  for (const DType dtype : {float32, float64}) {
    std::vector<Column> columns;
    for (const std::vector<double>& numbers : operands) {
      Column& column = columns.emplace_back();
      for (const double x : numbers) column.push_back(encode(x, dtype));
    }
    for (const Machine& machine : {Machine(), dtype == float32 ? kHostile : Machine{true}}) {
      const Column got = run({op, dtype, dtype}, columns, machine);
      for (size_t i = 0; i < got.size(); ++i) {
        ASSERT_EQ(decode(got[i], dtype), results[i])
            << info(op).name << ' ' << dtype << ' ' << operands[0][i] << ' ' << machine.fuses;
      }
    }
  }
}

TEST(ScalarOpsTest, AreRightWithIeeeArithmetic) { expect_all_right({}, kEverything); }

TEST(ScalarOpsTest, AreRightOnASloppyDeviceThatFuses) { expect_all_right(kHostile, kEverything); }

TEST(ScalarOpsTest, AreRightOnASloppyDeviceWithOnlyTheMinimum) {
  expect_all_right({.flushes = true, .is_sloppy = true}, {.float64 = true});
}

// Does what a compiler with fast math may: `a - (a - b)` and `(a + b) - a` become `b`, and two
// multiply-adds with one factor become one.
Shader regrouped(const Shader& shader) {
  std::vector<Value> values;
  return rewrite(shader, [&](const Statement& s, const Values& operands) {
    const auto is = [&](Id id, Op op, Id first) {
      if (shader.statements[id].op != op) return false;
      const Statement& x = shader.statements[shader.statements[id].operands[0]];
      const Statement& y = shader.statements[first];
      return &x == &y || (x.op == Op::kConstant && y.op == x.op && x.immediate == y.immediate);
    };
    const auto operand_of = [&](Id id, int i) { return values[shader.statements[id].operands[i]]; };
    const auto [a, b, c, d, e] = s.operands;
    const bool subtracts = is_float(s.type) && s.op == Op::kSubtract;
    if (subtracts && is(b, Op::kSubtract, a)) return values.emplace_back(operand_of(b, 1));
    if (subtracts && is(a, Op::kAdd, b)) return values.emplace_back(operand_of(a, 1));
    if (s.op == Op::kMultiplyAdd && is(c, Op::kMultiplyAdd, a)) {
      return values.emplace_back(
          multiply_add(operands[0], operands[1] + operand_of(c, 1), operand_of(c, 2)));
    }
    return values.emplace_back(emit_with(s, operands));
  });
}

TEST(ScalarOpsTest, GiveTheSameBitsOnADeviceThatRegroups) {
  for (const ScalarOp op : {kSin, kTan, kExp, kPower, kCbrt}) {
    const Case c = {op, float32, float32};
    const std::vector<Column> operands = operands_for(c, 4000);
    const auto on = [&](bool may_regroup) {
      const Capabilities capabilities = {.keeps_special_values = true, .may_regroup = may_regroup};
      return interpret_map(regrouped(shader_of(c, capabilities)), {}, operands);
    };
    const Column expected = run(c, operands, {});
    EXPECT_TRUE(on(true) == expected) << c.name();
    EXPECT_FALSE(on(false) == expected) << c.name() << " has nothing to regroup";
  }
}

TEST(ScalarOpsTest, ReadSubnormalsOnADeviceThatFlushes) {
  const std::vector<Column> operands = {{1, 0x1234, 0x7fffff, 0x80000001, 0x80654321}};
  for (const ScalarOp op : {kNegative, kAbsolute, kSign, kFloor, kCeil, kSqrt, kCbrt, kLog, kLog1p,
                            kExpm1, kSin, kTanh, kArctan}) {
    const Case c = {op, float32, float32};
    expect_right(c, operands, run(c, operands, kHostile), false);
  }
  for (const DType to : {bool_, float64}) {
    const Case c = {kCast, float32, to};
    expect_right(c, operands, run(c, operands, kHostile), false);
  }
}

TEST(ScalarOpsTest, Float64IsNeededOnlyByFloat64Elements) {
  for (const ScalarOpInfo& row : kBackendOps) {
    for (const Case& c : cases_of(row.op)) {
      if (c.from == float64 || c.to == float64) continue;
      for (const Statement& statement : shader_of(c, {}).statements) {
        ASSERT_FALSE(is_wide(statement.type)) << c.name();
      }
    }
  }
}

TEST(ScalarOpsTest, WholeResultsAreExact) {
  std::vector<double> roots, squares, cubes, others, products;
  for (int n = 1; n < 256; ++n) {
    roots.push_back(n);
    squares.push_back(n * n);
    cubes.push_back(n * n * n);
    others.push_back(n * 37 % 1000);
    products.push_back(roots.back() * others.back());
  }
  expect_exact(kSqrt, {squares}, roots);
  expect_exact(kCbrt, {cubes}, roots);
  expect_exact(kDivide, {products, others}, roots);
  expect_exact(kPower, {roots, std::vector(255, 2.0)}, squares);
  expect_exact(kPower, {roots, std::vector(255, 3.0)}, cubes);
  expect_exact(kPower, {squares, std::vector(255, 0.5)}, roots);
  expect_exact(kHypot, {{3, 5, 8}, {4, 12, 15}}, {5, 13, 17});
  expect_exact(kExp2, {{-126, 0, 1, 127}}, {0x1p-126, 1, 2, 0x1p127});
  expect_exact(kLog2, {{0x1p-126, 1, 2, 0x1p127}}, {-126, 0, 1, 127});
  expect_exact(kLog10, {{1, 10, 100, 1e3, 1e6, 1e10}}, {0, 1, 2, 3, 6, 10});
  expect_exact(kTanh, {{-500, -90, 0, 50, 90, 1e30}}, {-1, -1, 0, 1, 1, 1});
}

TEST(ScalarOpsTest, EveryHalfFloatWidensExactlyAndComesBack) {
  std::vector<Column> halves(1);
  for (uint64_t bits = 0; bits < 0x10000; ++bits) halves[0].push_back(bits);
  for (const DType dtype : {float16, bfloat16}) {
    const std::vector<Column> singles = {run({kCast, dtype, float32}, halves, kHostile)};
    expect_right({kCast, dtype, float32}, halves, singles[0], false);
    const Case back = {kCast, float32, dtype};
    expect_right(back, singles, run(back, singles, kHostile), false);
  }
}

}  // namespace
}  // namespace weft::detail::gpu

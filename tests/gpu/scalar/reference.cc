#include "weft/tests/gpu/scalar/reference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <optional>
#include <sstream>

#include "gtest/gtest.h"
#include "weft/array/types/element.h"

namespace weft::detail::gpu {
namespace {

using enum ScalarOp;
using Real = long double;
using Whole = __int128;

uint64_t threefry(uint64_t key, uint64_t counter) {
  constexpr int kRotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
  const auto k = std::bit_cast<std::array<uint32_t, 2>>(key);
  const uint32_t keys[] = {k[0], k[1], k[0] ^ k[1] ^ 0x1bd11bda};
  auto x = std::bit_cast<std::array<uint32_t, 2>>(counter);
  for (int round = 0;; ++round) {
    if (round % 4 == 0) {
      x[0] += keys[round / 4 % 3];
      x[1] += keys[(round / 4 + 1) % 3] + round / 4;
    }
    if (round == 20) return std::bit_cast<uint64_t>(x);
    x[0] += x[1];
    x[1] = std::rotl(x[1], kRotations[round % 8]) ^ x[0];
  }
}

uint64_t power(uint64_t base, uint64_t exponent) {
  return exponent == 0 ? 1 : power(base * base, exponent / 2) * (exponent % 2 == 1 ? base : 1);
}

// The low bits of the result.
uint64_t integer_result(ScalarOp op, Whole a, Whole b) {
  const auto size = [](Whole x) { return static_cast<uint64_t>(x < 0 ? -x : x); };
  const Whole modulo = b == 0 ? 0 : (a % b + b) % b;
  const bool shifts_out = b < 0 || b > 63;
  // clang-format off
  switch (op) {
    case kNegative: return -a;
    case kAbsolute: return size(a);
    case kSign: return (a > 0) - (a < 0);
    case kInvert: return ~a;
    case kAdd: return a + b;
    case kSubtract: return a - b;
    case kMultiply: return static_cast<uint64_t>(a) * static_cast<uint64_t>(b);
    case kFloorDivide: return b == 0 ? 0 : (a - modulo) / b;
    case kRemainder: return modulo;
    case kFmod: return b == 0 ? 0 : a % b;
    case kPower: return power(a, b);
    case kMaximum: case kFmax: return std::max(a, b);
    case kMinimum: case kFmin: return std::min(a, b);
    case kGcd: return std::gcd(size(a), size(b));
    case kBitwiseAnd: return a & b;
    case kBitwiseOr: return a | b;
    case kBitwiseXor: return a ^ b;
    case kLeftShift: return shifts_out ? 0 : a << b;
    case kRightShift: return a >> (shifts_out ? 64 : b);
    case kThreefry: return threefry(a, b);
    default: throw std::logic_error("not an op on integers");
  }
  // clang-format on
}

// Python's a % b.
template <class T>
T modulo(T a, T b) {
  const T rest = std::fmod(a, b);
  return std::copysign(rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest, b);
}

// The ops that have one right result, in the type that they compute in.
template <class T>
std::optional<Real> exact_result(ScalarOp op, T a, T b) {
  // clang-format off
  switch (op) {
    case kNegative: return -a;
    case kAbsolute: return std::abs(a);
    case kSign: return std::isnan(a) ? a : (a > 0) - (a < 0);
    case kFloor: return std::floor(a);
    case kCeil: return std::ceil(a);
    case kTrunc: return std::trunc(a);
    case kRint: return std::rint(a);
    case kAdd: return a + b;
    case kSubtract: return a - b;
    case kMultiply: return a * b;
    case kMulZero: return a == 0 || b == 0 ? 0 : a * b;
    case kRemainder: return modulo(a, b);
    case kFmod: return std::fmod(a, b);
    case kMaximum: return std::isnan(a) || a > b ? a : b;
    case kMinimum: return std::isnan(a) || a < b ? a : b;
    case kFmax: return std::isnan(b) || a >= b ? a : b;
    case kFmin: return std::isnan(b) || a <= b ? a : b;
    case kCopysign: return std::copysign(a, b);
    default: return std::nullopt;
  }
  // clang-format on
}

Real floor_divide(Real a, Real b) {
  if (b == 0) return a / b;
  const Real rest = std::fmod(a, b);
  return std::copysign(std::rint((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0)), a / b);
}

Real function_result(ScalarOp op, Real a, Real b) {
  // clang-format off
  switch (op) {
    case kSqrt: return std::sqrt(a);
    case kCbrt: return std::cbrt(a);
    case kExp: return std::exp(a);
    case kExp2: return std::exp2(a);
    case kExpm1: return std::expm1(a);
    case kLog: return std::log(a);
    case kLog2: return std::log2(a);
    case kLog10: return std::log10(a);
    case kLog1p: return std::log1p(a);
    case kSin: return std::sin(a);
    case kCos: return std::cos(a);
    case kTan: return std::tan(a);
    case kArcsin: return std::asin(a);
    case kArccos: return std::acos(a);
    case kArctan: return std::atan(a);
    case kSinh: return std::sinh(a);
    case kCosh: return std::cosh(a);
    case kTanh: return std::tanh(a);
    case kArcsinh: return std::asinh(a);
    case kArccosh: return std::acosh(a);
    case kArctanh: return std::atanh(a);
    case kErf: return std::erf(a);
    case kDivide: return a / b;
    case kFloorDivide: return floor_divide(a, b);
    // glibc's powl is wrong for an infinity to the power of -2^63.
    case kPower: return std::isinf(a) ? std::pow(double(a), double(b)) : std::pow(a, b);
    case kArctan2: return std::atan2(a, b);
    case kHypot: return std::hypot(a, b);
    default: throw std::logic_error("not an op on floats");
  }
  // clang-format on
}

bool compare(ScalarOp op, Real a, Real b) {
  return op == kEqual ? a == b : op == kNotEqual ? a != b : op == kLess ? a < b : a <= b;
}

// The nearest float, or for the other dtypes the element that defines `astype`.
uint64_t cast_result(Real x, DType from, DType to) {
  if (is_float(to) && !is_half(to)) return encode(x, to);
  if (is_integer(to) && !is_float(from)) return static_cast<Whole>(x);
  // Rounding to odd first keeps a 64-bit integer from being rounded twice.
  double odd = static_cast<double>(x);
  if (odd != x && std::bit_cast<uint64_t>(odd) % 2 == 0) odd = std::nexttoward(odd, x);
  return with_element_type(to, [&]<class To>() {
    const To element = convert<To>(odd);
    uint64_t bits = 0;
    std::memcpy(&bits, &element, sizeof(To));
    return bits;
  });
}

struct Expected {
  uint64_t bits;
  std::optional<Real> unrounded = std::nullopt;  // If the result may be inexact.
};

Expected expected_of(const Case& c, std::span<const Column> operands, size_t i) {
  if (c.op == kCopy || c.op == kBitcast) return {operands[0][i]};
  if (c.op == kSelect) return {operands[operands[0][i] ? 1 : 2][i]};
  const Real a = decode(operands.front()[i], c.from);
  const Real b = decode(operands.back()[i], c.from);
  if (c.op == kCast) return {cast_result(a, c.from, c.to)};
  if (info(c.op).rule == TypeRule::kComparison) return {compare(c.op, a, b)};
  if (!is_float(c.to)) return {integer_result(c.op, static_cast<Whole>(a), static_cast<Whole>(b))};
  const std::optional<Real> exact =
      c.to == float64 ? exact_result<double>(c.op, a, b) : exact_result<float>(c.op, a, b);
  if (exact) return {encode(*exact, c.to)};
  const Real value = function_result(c.op, a, b);
  return {encode(value, c.to), value};
}

double tolerance(DType dtype) {
  return dtype == float64 ? 1e-12 : dtype == float32 ? 2e-6 : dtype == float16 ? 0x1p-10 : 0x1p-7;
}

// Relative to the right value, or to the smallest normal number if that is more. An infinity counts
// as the largest number.
double error_of(uint64_t bits, const Expected& expected, const Case& c) {
  constexpr double kWrong = std::numeric_limits<double>::infinity();
  const uint64_t mask = c.to == bool_ ? 1 : ~uint64_t{0} >> (64 - 8 * c.to.itemsize());
  const bool is_same = bits == (expected.bits & mask);
  if (!is_float(c.to) || c.op == kCopy || c.op == kBitcast || c.op == kSelect) {
    return is_same ? 0 : kWrong;
  }
  const Real got = decode(bits, c.to);
  const Real nearest = decode(expected.bits, c.to);
  if (std::isnan(got) || std::isnan(nearest))
    return std::isnan(got) == std::isnan(nearest) ? 0 : kWrong;
  const Real right = expected.unrounded.value_or(0);
  if (right == 0 || std::isinf(nearest)) return is_same ? 0 : kWrong;
  if (std::signbit(got) != std::signbit(right)) return kWrong;
  const uint64_t infinity = encode(kWrong, c.to);
  const Real size = std::min(std::abs(got), decode(infinity - 1, c.to));
  const Real floor = decode(infinity & -infinity, c.to);
  return static_cast<double>(std::abs(size - std::abs(right)) / std::max(std::abs(right), floor));
}

bool meets_subnormal(const Case& c, std::span<const Column> operands, size_t i, uint64_t result) {
  const auto is_subnormal = [](Real x, DType dtype) {
    // A result that rounds up to the smallest normal number can be flushed first.
    return x != 0 && std::abs(x) <= (dtype == float64 ? 0x1p-1022 : 0x1p-126);
  };
  if (c.op == kCopy || c.op == kBitcast || c.op == kSelect) return false;
  const Real a = decode(operands.front()[i], c.from);
  const Real b = decode(operands.back()[i], c.from);
  const bool divides = is_float(c.from) && (c.op == kFloorDivide || c.op == kRemainder);
  return is_subnormal(a, c.from) || is_subnormal(b, c.from) ||
         (is_float(c.to) && is_subnormal(decode(result, c.to), c.to)) ||
         (divides && is_subnormal(std::fmod(a, b), c.from));
}

}  // namespace

void expect_right(const Case& c, std::span<const Column> operands, const Column& results,
                  bool may_flush) {
  ASSERT_EQ(results.size(), operands[0].size());
  double worst = 0;
  for (size_t i = 0; i < results.size(); ++i) {
    const Expected expected = expected_of(c, operands, i);
    const double error = error_of(results[i], expected, c);
    if (error <= worst || (may_flush && meets_subnormal(c, operands, i, expected.bits))) continue;
    worst = error;
    if (error <= tolerance(c.to)) continue;
    std::ostringstream text;
    text.precision(20);
    for (const Column& operand : operands) text << ' ' << decode(operand[i], c.from);
    text << " gave " << decode(results[i], c.to) << ", not " << decode(expected.bits, c.to);
    FAIL() << c.name() << ':' << text.str();
  }
  if (worst > 0) testing::Test::RecordProperty(c.name(), testing::PrintToString(worst));
}

}  // namespace weft::detail::gpu

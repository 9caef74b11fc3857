#include "weft/tests/gpu/scalar/interpreter.h"

#include <bit>
#include <cmath>
#include <concepts>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <type_traits>

namespace weft::detail::gpu {
namespace {

using enum Op;

constexpr int kNonsense = 77;

void require(bool condition, const char* rule) {
  if (!condition) throw std::logic_error(rule);
}

template <class T>
T from_bits(uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

template <class T>
uint64_t to_bits(T value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  return bits;
}

// Returns `function(T())`. A bool counts as a u32.
template <class Function>
uint64_t with_type(Type type, const Function& function) {
  if (type == Type::kF32) return function(float{});
  if (type == Type::kF64) return function(double{});
  if (is_wide(type)) return is_signed(type) ? function(int64_t{}) : function(uint64_t{});
  return is_signed(type) ? function(int32_t{}) : function(uint32_t{});
}

template <class T>
T flush(T x, const Machine& machine) {
  if constexpr (std::same_as<T, float>) {
    if (machine.flushes && std::fpclassify(x) == FP_SUBNORMAL) return std::copysign(0.0f, x);
  }
  return x;
}

// Off by this many units of float32, in a direction that looks random.
template <class T>
T blur(T x, int units, const Machine& machine) {
  if (!machine.is_sloppy || !std::isnormal(x)) return x;
  const uint64_t hash = to_bits(x) * 0x9e3779b97f4a7c15 >> 32;
  const uint64_t step = sizeof(T) == 4 ? units : (uint64_t{1} << 29) * units - hash % 1024;
  const T blurred = from_bits<T>(hash >> 31 ? to_bits(x) + step : to_bits(x) - step);
  return std::isnormal(blurred) ? blurred : x;
}

template <std::floating_point T>
T compute(Op op, T a, T b, T c, const Machine& machine) {
  switch (op) {
    case kNegate:
      return -a;
    case kAdd:
      return a + b;
    case kSubtract:
      return a - b;
    case kMultiply:
      return a * b;
    case kMultiplyAdd:
      return machine.fuses ? std::fma(a, b, c) : flush(a * b, machine) + c;
    case kDivide:
      if (machine.is_sloppy && !std::isnormal(1 / b)) return a * flush(1 / b, {.flushes = true});
      return blur(a / b, 2, machine);
    default:
      break;
  }
  if (!std::isfinite(a)) return kNonsense;
  switch (op) {
    case kSqrt:
      return a > 0 ? blur(std::sqrt(a), 4, machine) : kNonsense;
    case kFloor:
      return std::floor(a) + 0;  // The sum loses the sign of a zero.
    case kTrunc:
      return std::trunc(a) + 0;
    case kRint:
      return std::rint(a) + 0;
    default:
      throw std::logic_error("not an op on floats that the interpreter has");
  }
}

template <std::integral T>
T compute(Op op, T a, T b, T, const Machine&) {
  const auto x = static_cast<std::make_unsigned_t<T>>(a);
  const auto y = static_cast<std::make_unsigned_t<T>>(b);
  if (op == kDivide || op == kRemainder) require(y != 0, "a division by zero");
  if (op == kShiftLeft || op == kShiftRight) require(y < 8 * sizeof(T), "a shift past the width");
  switch (op) {
    case kNegate:
      return -x;
    case kAdd:
      return x + y;
    case kSubtract:
      return x - y;
    case kMultiply:
      return x * y;
    case kDivide:
      return x / y;
    case kRemainder:
      return x % y;
    case kNot:
      return ~x;
    case kAnd:
      return x & y;
    case kOr:
      return x | y;
    case kXor:
      return x ^ y;
    case kShiftLeft:
      return x << y;
    case kShiftRight:
      return a >> y;
    case kHighestBit:
      return static_cast<T>(std::bit_width(x)) - 1;
    default:
      throw std::logic_error("not an op on integers that the interpreter has");
  }
}

template <class To, class From>
To convert_number(From x) {
  if constexpr (std::floating_point<From> && std::integral<To>) {
    using Limits = std::numeric_limits<To>;
    const long double whole = std::trunc(x);
    if (!(whole >= Limits::min() && whole <= Limits::max())) return kNonsense;
  }
  return static_cast<To>(x);
}

// A statement that does arithmetic on operands, of which the first has type `from`.
uint64_t evaluate(const Statement& statement, Type from, const std::array<uint64_t, 5>& operands,
                  const Machine& machine) {
  return with_type(from, [&]<class T>(T) -> uint64_t {
    const auto operand = [&](int i) { return flush(from_bits<T>(operands[i]), machine); };
    const T a = operand(0);
    const T b = operand(1);
    switch (statement.op) {
      case kEqual:
        return a == b;
      case kNotEqual:
        return a != b;
      case kLess:
        return a < b;
      case kLessEqual:
        return a <= b;
      case kConvert:
        return with_type(statement.type, [&]<class To>(To) {
          return to_bits(flush(convert_number<To>(a), machine));
        });
      default:
        const uint64_t bits =
            to_bits(flush(compute(statement.op, a, b, operand(2), machine), machine));
        return from == Type::kBool ? bits & 1 : bits;
    }
  });
}

// For each statement that jumps, the one after which it goes on.
std::vector<Id> find_targets(const std::vector<Statement>& statements) {
  std::vector<Id> targets(statements.size());
  std::vector<Id> open;
  for (Id id = 0; id < std::ssize(statements); ++id) {
    const Op op = statements[id].op;
    if (op == kBreakUnless || op == kEndLoop) targets[id] = open.back();
    if (op == kElse || op == kEndIf || op == kEndLoop) {
      targets[open.back()] = id;
      open.pop_back();
    }
    if (op == kIf || op == kElse || op == kLoop) open.push_back(id);
  }
  return targets;
}

}  // namespace

void interpret(const Shader& shader, const Machine& machine, std::span<const uint32_t> parameters,
               std::span<Memory> memories, std::array<uint32_t, 2> place) {
  const std::vector<Statement>& statements = shader.statements;
  const std::vector<Id> targets = find_targets(statements);
  std::vector<uint64_t> values(statements.size());
  for (int thread = 0; thread < shader.threads; ++thread) {
    for (Id id = 0; id < std::ssize(statements); ++id) {
      const Statement& s = statements[id];
      std::array<uint64_t, 5> x = {};
      for (int i = 0; i < 5 && s.operands[i] != kNoId; ++i) x[i] = values[s.operands[i]];
      uint64_t& value = values[id];
      switch (s.op) {
        case kConstant:
          value = s.immediate;
          break;
        case kParameter:
          value = parameters[x[0]];
          break;
        case kGroup:
          value = place[s.immediate];
          break;
        case kThread:
          value = thread;
          break;
        case kSelect:
          value = x[0] ? x[1] : x[2];
          break;
        case kBitcast:
        case kVariable:
        case kRead:
        case kLoad:
          value = x[0];
          break;
        case kJoin:
          value = x[0] | x[1] << 32;
          break;
        case kWord:
          value = static_cast<uint32_t>(x[0] >> 32 * s.immediate);
          break;
        case kWrite:
          values[s.operands[0]] = x[1];
          break;
        case kPart:
          value = memories[statements[s.operands[0]].memory].at(x[0] + s.immediate);
          break;
        case kStore:
          for (uint64_t i = 0; i < s.immediate; ++i) memories[s.memory].at(x[0] + i) = x[i + 1];
          break;
        case kAtomicAdd:
          value = memories[s.memory].at(x[0]);
          memories[s.memory][x[0]] += x[1];
          break;
        case kIf:
          if (!x[0]) id = targets[id];
          break;
        case kBreakUnless:
          if (!x[0]) id = targets[targets[id]];
          break;
        case kElse:
        case kEndLoop:
          id = targets[id];
          break;
        case kEndIf:
        case kLoop:
          break;
        default:
          value = evaluate(s, statements[s.operands[0]].type, x, machine);
      }
    }
  }
}

Shader map_shader(std::span<const Type> types,
                  const std::function<Value(const Values&)>& function) {
  Shader start;
  start.memories.resize(types.size(), {MemoryInfo::Kind::kInput});
  start.memories.push_back({MemoryInfo::Kind::kOutput});
  return build(start, [&] {
    const Value index = thread() * 2;
    Values operands;
    for (const Type type : types) {
      const Values words = load_words(static_cast<MemoryId>(operands.size()), index, 2);
      operands.push_back(from_words(words, type));
    }
    store_words(static_cast<MemoryId>(types.size()), index, words_of(function(operands)));
  });
}

Column interpret_map(Shader shader, const Machine& machine, std::span<const Column> operands) {
  Column results(operands[0].size());
  const size_t bytes = results.size() * sizeof(uint64_t);
  std::vector<Memory> memories(operands.size() + 1, Memory(2 * results.size()));
  for (size_t i = 0; i < operands.size(); ++i) {
    std::memcpy(memories[i].data(), operands[i].data(), bytes);
  }
  shader.threads = static_cast<int>(results.size());
  interpret(shader, machine, std::array{1u}, memories);
  std::memcpy(results.data(), memories.back().data(), bytes);
  return results;
}

}  // namespace weft::detail::gpu

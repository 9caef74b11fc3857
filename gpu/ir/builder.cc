#include "weft/gpu/ir/builder.h"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <string>
#include <utility>

namespace weft::detail::gpu {
namespace {

using enum Op;
using enum Type;

constinit thread_local Shader* current = nullptr;

void require(bool condition, const char* rule) {
  if (!condition) throw std::logic_error(std::string("malformed shader: ") + rule);
}

Value emit(Op op, Type type, std::initializer_list<Value> operands, uint64_t immediate = 0) {
  Statement statement = {.op = op, .type = type, .immediate = immediate};
  std::ranges::transform(operands, statement.operands.begin(), &Value::id);
  return gpu::emit(statement);
}

Value access(Op op, Type type, MemoryId memory, Value index, std::span<const Value> words,
             int count) {
  Statement statement = {op, type, static_cast<int16_t>(memory)};
  statement.immediate = count;
  statement.operands[0] = index.as(kU32).id();
  for (size_t i = 0; i < words.size(); ++i) statement.operands[i + 1] = words[i].as(kU32).id();
  return gpu::emit(statement);
}

Type common_type(Value a, Value b) {
  return a.type() != kNone ? a.type() : b.type() != kNone ? b.type() : kU32;
}

Value arithmetic(Op op, Value a, Value b) {
  const Type type = common_type(a, b);
  return emit(op, type, {a.as(type), b.as(type)});
}

Value comparison(Op op, Value a, Value b) {
  const Type type = common_type(a, b);
  require(type != kBool, "bools are compared with ^");
  return emit(op, kBool, {a.as(type), b.as(type)});
}

Value shift(Op op, Value x, Value count) {
  const Type type = common_type(x, x);
  return emit(op, type, {x.as(type), count.as(kU32)});
}

const Statement& statement_of(Value value) { return current->statements[value.id()]; }

Value operand_of(Value value, int position) {
  const Id id = statement_of(value).operands[position];
  return {id, current->statements[id].type};
}

}  // namespace

Shader build(Shader start, const Block& body) {
  struct Restore {
    Shader* outer;
    ~Restore() { current = outer; }
  } const restore = {std::exchange(current, &start)};
  body();
  return start;
}

Value Value::as(Type type) const {
  if (type_ != kNone) {
    require(type_ == type, "an operand has the wrong type");
    return *this;
  }
  if (type == kF32) return constant_bits(type, std::bit_cast<uint32_t>(static_cast<float>(real_)));
  if (type == kF64) return constant_bits(type, std::bit_cast<uint64_t>(real_));
  require(!is_real_, "a fraction stands beside an integer");
  return constant_bits(type, integer_);
}

Value emit(const Statement& statement) {
  current->statements.push_back(statement);
  return {static_cast<Id>(current->statements.size() - 1), statement.type};
}

Value constant_bits(Type type, uint64_t bits) {
  return emit(kConstant, type, {}, is_wide(type) ? bits : static_cast<uint32_t>(bits));
}

Value parameter(Value index) { return emit(kParameter, kU32, {index.as(kU32)}); }
Value group() { return emit(kGroup, kU32, {}); }
Value thread() { return emit(kThread, kU32, {}); }

Value operator-(Value x) { return builtin(kNegate, x); }
Value operator+(Value a, Value b) { return arithmetic(kAdd, a, b); }
Value operator-(Value a, Value b) { return arithmetic(kSubtract, a, b); }
Value operator*(Value a, Value b) { return arithmetic(kMultiply, a, b); }

Value operator/(Value a, Value b) {
  require(!is_signed(common_type(a, b)), "signed integers have no quotient");
  return arithmetic(kDivide, a, b);
}

Value operator%(Value a, Value b) {
  const Type type = common_type(a, b);
  require(type == kU32 || type == kU64, "only unsigned integers have a remainder");
  return arithmetic(kRemainder, a, b);
}

namespace {

Value multiply_add(Value a, Value b, Value c, bool may_be_regrouped) {
  const Type type = c.type() != kNone ? c.type() : common_type(a, b);
  if (!is_float(type)) return a * b + c;
  return emit(kMultiplyAdd, type, {a.as(type), b.as(type), c.as(type)}, may_be_regrouped ? 1 : 0);
}

}  // namespace

Value multiply_add(Value a, Value b, Value c) { return multiply_add(a, b, c, false); }
Value add_term(Value a, Value b, Value c) { return multiply_add(a, b, c, true); }

Value builtin(Op op, Value x) {
  const Type type = common_type(x, x);
  return emit(op, type, {x.as(type)});
}

Value operator~(Value x) { return builtin(kNot, x); }
Value operator&(Value a, Value b) { return arithmetic(kAnd, a, b); }
Value operator|(Value a, Value b) { return arithmetic(kOr, a, b); }
Value operator^(Value a, Value b) { return arithmetic(kXor, a, b); }
Value operator<<(Value x, Value count) { return shift(kShiftLeft, x, count); }
Value operator>>(Value x, Value count) { return shift(kShiftRight, x, count); }

Value operator==(Value a, Value b) { return comparison(kEqual, a, b); }
Value operator!=(Value a, Value b) { return comparison(kNotEqual, a, b); }
Value operator<(Value a, Value b) { return comparison(kLess, a, b); }
Value operator<=(Value a, Value b) { return comparison(kLessEqual, a, b); }

Value select(Value condition, Value if_true, Value if_false) {
  const Type type = common_type(if_true, if_false);
  return emit(kSelect, type, {condition.as(kBool), if_true.as(type), if_false.as(type)});
}

Value convert(Value x, Type type) {
  if (x.type() == type || x.type() == kNone) return x.as(type);
  if (x.type() == kBool) return select(x, constant(type, 1), 0);
  return type == kBool ? x != 0 : emit(kConvert, type, {x});
}

// A word that is only moved never passes through a float, which a device might flush or quiet.
Value bitcast(Value x, Type type) {
  x = x.as(common_type(x, x));
  require(is_wide(x.type()) == is_wide(type), "a bitcast changes the width");
  if (statement_of(x).op == kBitcast) x = operand_of(x, 0);
  return x.type() == type ? x : emit(kBitcast, type, {x});
}

Values words_of(Value x) {
  if (x.type() == kBool) return {convert(x, kU32)};
  if (!is_wide(x.type())) return {bitcast(x, kU32)};
  if (statement_of(x).op == kJoin) return {operand_of(x, 0), operand_of(x, 1)};
  return {emit(kWord, kU32, {x}, 0), emit(kWord, kU32, {x}, 1)};
}

Value from_words(std::span<const Value> words, Type type) {
  if (type == kBool) return words[0] != 0;
  if (!is_wide(type)) return bitcast(words[0], type);
  return emit(kJoin, type, {words[0].as(kU32), words[1].as(kU32)});
}

Variable::Variable(Value first) : place_(builtin(kVariable, first)) {}

void Variable::operator=(Value value) const {
  emit(kWrite, kNone, {place_, value.as(place_.type())});
}

Value Variable::get() const { return builtin(kRead, place_); }

MemoryId shared_memory(int words) {
  current->memories.push_back({MemoryInfo::Kind::kShared, std::max((words + 3) / 4 * 4, 4)});
  return static_cast<MemoryId>(current->memories.size() - 1);
}

Value load(MemoryId memory, Value index) { return load_words(memory, index, 1)[0]; }

void store(MemoryId memory, Value index, Value word) { store_words(memory, index, {&word, 1}); }

Values load_words(MemoryId memory, Value index, int count) {
  const Value loaded = access(kLoad, kU32, memory, index, {}, count);
  Values words;
  for (int i = 0; i < count; ++i) words.push_back(emit(kPart, kU32, {loaded}, i));
  return words;
}

void store_words(MemoryId memory, Value index, std::span<const Value> words) {
  access(kStore, kNone, memory, index, words, static_cast<int>(words.size()));
}

Value atomic(Op op, MemoryId memory, Value index, Value word) {
  return access(op, kU32, memory, index, {&word, 1}, 1);
}

Value atomic_swap_if_equal(MemoryId memory, Value index, Value expected, Value replacement) {
  return access(kAtomicSwapIfEqual, kU32, memory, index, std::array{expected, replacement}, 1);
}

void barrier() { emit(kBarrier, kNone, {}); }

Value shuffle_xor(Value word, Value mask) {
  return emit(kShuffleXor, kU32, {word.as(kU32), mask.as(kU32)});
}

void use_matrices(const MatrixShape& shape) { current->matrices = shape; }

Value load_matrix(Type type, MemoryId memory, Value index, Value pitch, Major major) {
  return access(kMatrixLoad, type, memory, index, {&pitch, 1}, static_cast<int>(major));
}

void store_matrix(MemoryId memory, Value index, Value pitch, Value sums) {
  emit({.op = kMatrixStore,
        .memory = static_cast<int16_t>(memory),
        .operands = {index.as(kU32).id(), pitch.as(kU32).id(), sums.as(kSumMatrix).id(), kNoId,
                     kNoId}});
}

Value multiply_matrices(Value left, Value right, Value sums) {
  return emit(kMatrixMultiplyAdd, kSumMatrix,
              {left.as(kLeftMatrix), right.as(kRightMatrix), sums.as(kSumMatrix)});
}

void when(Value condition, const Block& then, const Block& otherwise) {
  emit(kIf, kNone, {condition.as(kBool)});
  then();
  emit(kElse, kNone, {});
  if (otherwise) otherwise();
  emit(kEndIf, kNone, {});
}

void loop(const Block& body) {
  emit(kLoop, kNone, {});
  body();
  emit(kEndLoop, kNone, {});
}

void break_unless(Value condition) { emit(kBreakUnless, kNone, {condition.as(kBool)}); }

void for_range(Value begin, Value end, Value step, const std::function<void(Value i)>& body) {
  const Variable next(begin.as(kU32));
  loop([&] {
    const Value i = next;
    break_unless(i < end);
    body(i);
    next = i + step;
  });
}

}  // namespace weft::detail::gpu

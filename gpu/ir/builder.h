#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <span>

#include "weft/array/base/small_vector.h"
#include "weft/gpu/ir/shader.h"

// Shaders are written in C++. Inside `build`, each operator or function of a Value appends its
// statement to this thread's shader, so C++ loops unroll and C++ functions inline:
//
//   Variable sum(constant(Type::kF32, 0));
//   for_range(0, count, 1, [&](Value i) { sum = sum + bitcast(load(x, i), Type::kF32) * 0.5; });
//
// Compilers evaluate arguments in different orders, so name a value whose statement has an effect.
// Operands of the wrong type are a std::logic_error.
namespace weft::detail::gpu {

using Block = std::function<void()>;

// Runs `body`, and returns `start` with what that wrote.
Shader build(Shader start, const Block& body);

// A value in the shader; or a C++ number, which takes the type of the operand beside it, and is a
// u32 if there is none.
class Value {
 public:
  Value() : Value(0) {}
  Value(Id id, Type type) : id_(id), type_(type) {}
  template <std::integral T>
  Value(T number) : integer_(static_cast<uint64_t>(number)), real_(static_cast<double>(number)) {}
  Value(double number) : real_(number), is_real_(true) {}

  Type type() const { return type_; }  // kNone for a C++ number.
  Id id() const { return id_; }

  // This value, which must have `type` or be a C++ number.
  Value as(Type type) const;

 private:
  Id id_ = kNoId;
  Type type_ = Type::kNone;
  uint64_t integer_ = 0;
  double real_ = 0;
  bool is_real_ = false;
};

using Values = SmallVector<Value, 4>;

// Appends any statement. The functions below are all that kernels need; this is for passes.
Value emit(const Statement& statement);

inline Value constant(Type type, Value number) { return number.as(type); }
Value constant_bits(Type type, uint64_t bits);
Value parameter(Value index);
Value group();
Value thread();

Value operator-(Value x);
Value operator+(Value a, Value b);
Value operator-(Value a, Value b);
Value operator*(Value a, Value b);
Value operator/(Value a, Value b);
Value operator%(Value a, Value b);
Value multiply_add(Value a, Value b, Value c);
// The same, as one of many terms whose order hardly matters. That is faster on some devices.
Value add_term(Value a, Value b, Value c);
// One of the ops of one operand that keep its type, such as kSqrt or kCountBits.
Value builtin(Op op, Value x);

Value operator~(Value x);
Value operator&(Value a, Value b);
Value operator|(Value a, Value b);
Value operator^(Value a, Value b);
Value operator<<(Value x, Value count);
Value operator>>(Value x, Value count);

// Both sides are always computed.
inline Value operator!(Value x) { return ~x.as(Type::kBool); }
inline Value operator&&(Value a, Value b) { return a.as(Type::kBool) & b; }
inline Value operator||(Value a, Value b) { return a.as(Type::kBool) | b; }

Value operator==(Value a, Value b);
Value operator!=(Value a, Value b);
Value operator<(Value a, Value b);
Value operator<=(Value a, Value b);
inline Value operator>(Value a, Value b) { return b < a; }
inline Value operator>=(Value a, Value b) { return b <= a; }

Value select(Value condition, Value if_true, Value if_false);
// Not for NaN.
inline Value lesser(Value a, Value b) { return select(b < a, b, a); }
inline Value greater(Value a, Value b) { return select(a < b, b, a); }

// Also to and from bool, which is zero or not.
Value convert(Value x, Type type);
Value bitcast(Value x, Type type);

// The bits of any value as one or two u32, low first, and back. A bool is 0 or 1.
Values words_of(Value x);
Value from_words(std::span<const Value> words, Type type);

// Reads as its value at the point where it is used.
class Variable {
 public:
  explicit Variable(Value first);
  Variable(const Variable&) = default;
  // Both write it.
  void operator=(Value value) const;
  void operator=(const Variable& other) const { *this = other.get(); }

  Value get() const;
  operator Value() const { return get(); }

 private:
  Value place_;
};

// The position of an entry of `Shader::memories`.
enum class MemoryId : int16_t {};

MemoryId shared_memory(int words);

Value load(MemoryId memory, Value index);
void store(MemoryId memory, Value index, Value word);
// 1, 2 or 4 words in one access, from an index that is a multiple of that.
Values load_words(MemoryId memory, Value index, int count);
void store_words(MemoryId memory, Value index, std::span<const Value> words);
Value atomic(Op op, MemoryId memory, Value index, Value word);
Value atomic_swap_if_equal(MemoryId memory, Value index, Value expected, Value replacement);

void barrier();
Value shuffle_xor(Value word, Value mask);

// Cooperative matrices, which all the threads of a group must reach together.
enum class Major : uint8_t { kRow, kColumn };
void use_matrices(const MatrixShape& shape);
Value load_matrix(Type type, MemoryId memory, Value index, Value pitch, Major major);
void store_matrix(MemoryId memory, Value index, Value pitch, Value sums);
Value multiply_matrices(Value left, Value right, Value sums);

void when(Value condition, const Block& then, const Block& otherwise = nullptr);
// Repeats `body`, which leaves by `break_unless`, called outside any inner `when`.
void loop(const Block& body);
void break_unless(Value condition);
// For u32 `i` from `begin`, while below `end`.
void for_range(Value begin, Value end, Value step, const std::function<void(Value i)>& body);

}  // namespace weft::detail::gpu

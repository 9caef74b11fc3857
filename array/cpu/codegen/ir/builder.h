#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "weft/array/base/function_ref.h"
#include "weft/array/base/hash.h"
#include "weft/array/cpu/codegen/ir/frame.h"
#include "weft/array/cpu/codegen/ir/program.h"

namespace weft::detail::cpu::codegen {

class Builder;

// A value of a program that is being written. The default is absent.
struct Value {
  explicit operator bool() const { return id != kAbsent; }
  // The same bits as another kind of number.
  Value as(Type other) const { return {builder, id, other}; }

  Builder* builder = nullptr;
  int32_t id = kAbsent;
  Type type = Type::kWord;
};

// Where elements lie: see Op::kLoad.
struct Place {
  Value base;
  Value index = {};
  int displacement = 0;
  // Nothing writes there while the code runs, so a load may leave its loops.
  bool is_constant = false;
};

// A program, the C++ that it calls, and the numbers that it loads.
struct Lowered {
  Program program;
  std::vector<Callback> callbacks;
  std::vector<int64_t> numbers;  // The first parameter of the program is their address.
};

// Writes a program. An instruction without an effect is computed once however often it is asked
// for, goes outside every loop that it does not depend on, and is dropped if nothing needs it.
class Builder {
 public:
  explicit Builder(Target target);
  Builder(const Builder&) = delete;

  const Target& target() const { return program_.target; }
  int lanes(Type type) const { return target().vector_bytes / (is_wide(type) ? 8 : 4); }

  Value frame() { return add({Op::kFrame}); }
  // The caller's are numbered from zero.
  Value parameter(int number);
  Value word(int32_t value) { return add({.op = Op::kConstant, .immediate = value}); }
  // A vector of one number, and one of the bits that `lane` gives for each.
  Value integer(Type type, int64_t value);
  Value real(Type type, double value);
  Value constant(Type type, FunctionRef<uint64_t(int lane)> bits);

  // An int64 in every lane that is no part of the program, and so may follow from a size.
  Value loaded_integer(int64_t value);

  // Any op that only computes.
  Value compute(Op op, Type type, std::initializer_list<Value> operands, int immediate = 0);

  Value load(Op op, Type type, int bytes, bool is_signed, const Place& place, Value mask = {});
  void store(Op op, Value value, int bytes, const Place& place, Value mask = {});
  void prefetch(int bytes, const Place& place);
  void call(Callback callback);

  // Runs `body` for counters from `begin`, `step` apart, while they are under `end`, and returns
  // the first that is not. The body may replace the `carried` values, which go round the loop.
  Value loop(Value begin, Value end, int step, std::span<Value> carried,
             FunctionRef<void(Value counter)> body);
  // Leaves the innermost loop unless the word `a` is less than `b`.
  void continue_if_less(Value a, Value b);

  Lowered finish() &&;

 private:
  friend class Branch;

  // A loop, a branch or the whole program, which is still being written.
  struct Scope {
    int number;
    int floor;  // The depth of the innermost branch, which nothing but a constant may leave.
    std::vector<int> body = {};
  };
  // Where a value may be used.
  struct Home {
    int depth;
    int scope;
  };

  int depth() const { return static_cast<int>(scopes_.size()) - 1; }
  Value add(const Instruction& instruction);
  Value append(const Instruction& instruction, int depth);
  void effect(Op op, Value a = {}, Value b = {});
  Value variable(Value initial);
  void open(bool is_branch);
  void close();
  void rehome(Value value) { homes_[value.id] = {depth(), scopes_.back().number}; }

  Program program_;  // Its instructions are in the order in which they were made.
  std::vector<Callback> callbacks_;
  std::vector<int64_t> numbers_;
  std::vector<Home> homes_;
  std::vector<Scope> scopes_;
  int scopes_opened_ = 0;
  HashIndex known_;
  HashIndex known_constants_;
};

// While it lives, what is written runs only under a condition: see Op::kIf. The `changed` values
// may be replaced meanwhile, and are otherwise left as they were.
class Branch {
 public:
  explicit Branch(Value a, Value b = {}, std::span<Value* const> changed = {});
  Branch(const Branch&) = delete;
  ~Branch();

  explicit operator bool() const { return true; }

 private:
  Builder& builder_;
  SmallVector<std::pair<Value*, Value>, 4> variables_;
};

Value operator+(Value a, Value b);
Value operator-(Value a, Value b);
Value operator*(Value a, Value b);
Value operator/(Value a, Value b);
Value operator&(Value a, Value b);
Value operator|(Value a, Value b);
Value operator^(Value a, Value b);
Value operator<<(Value a, int count);
Value operator>>(Value a, int count);  // Shifts in zeros.
Value operator==(Value a, Value b);
Value operator<(Value a, Value b);
Value operator<=(Value a, Value b);
inline Value operator>(Value a, Value b) { return b < a; }
inline Value operator>=(Value a, Value b) { return b <= a; }

Value invert(Value mask);
Value select(Value mask, Value yes, Value no);

// Of floats.
Value abs(Value x);
Value negate(Value x);
Value copy_sign(Value magnitude, Value sign);
Value sqrt(Value x);
Value round(Value x, Rounding rounding = Rounding::kNearest);
Value lesser(Value a, Value b);
Value greater(Value a, Value b);

// These round twice on a target without fused multiply-add. The first also takes integers.
Value mul_add(Value a, Value b, Value c);
Value neg_mul_add(Value a, Value b, Value c);

}  // namespace weft::detail::cpu::codegen

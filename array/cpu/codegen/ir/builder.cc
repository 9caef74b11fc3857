#include "weft/array/cpu/codegen/ir/builder.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

namespace weft::detail::cpu::codegen {
namespace {

Value apply(Op op, Value a, Value b) { return a.builder->compute(op, a.type, {a, b}); }

Instruction access(Op op, Type type, int bytes, const Place& place, Value mask, Value value) {
  return {.op = op,
          .type = type,
          .bytes = static_cast<uint8_t>(bytes),
          .immediate = place.displacement,
          .operands = {place.base.id, place.index.id, mask.id, value.id}};
}

}  // namespace

Builder::Builder(Target target) : program_{target} { open(/*is_branch=*/false); }

Value Builder::parameter(int number) {
  program_.parameters = std::max(program_.parameters, number + 2);
  return add({.op = Op::kParameter, .immediate = number + 1});
}

Value Builder::loaded_integer(int64_t value) {
  const auto displacement = static_cast<int>(numbers_.size() * sizeof value);
  numbers_.push_back(value);
  const Place place = {
      .base = add({Op::kParameter}), .displacement = displacement, .is_constant = true};
  return load(Op::kLoadOne, Type::kInt64, sizeof value, /*is_signed=*/true, place);
}

Value Builder::integer(Type type, int64_t value) {
  return constant(type, [value](int) { return value; });
}

Value Builder::real(Type type, double value) {
  return integer(type, is_wide(type) ? std::bit_cast<int64_t>(value)
                                     : std::bit_cast<int32_t>(static_cast<float>(value)));
}

Value Builder::constant(Type type, FunctionRef<uint64_t(int lane)> bits) {
  SmallVector<uint32_t, 16> words;
  for (int lane = 0; lane < lanes(type); ++lane) {
    const uint64_t own = bits(lane);
    words.push_back(static_cast<uint32_t>(own));
    if (is_wide(type)) words.push_back(own >> 32);
  }
  const uint32_t hash = Hasher().add_each(words).value();
  const auto matches = [&](int id) {
    return std::ranges::equal(program_.constant(program_.instructions[id].immediate), words);
  };
  int id = known_constants_.find(hash, matches);
  if (id == HashIndex::kAbsent) {
    std::vector<uint32_t>& all = program_.constants;
    const auto number = static_cast<int>(all.size()) / words.size();
    all.insert(all.end(), words.begin(), words.end());
    id = append({.op = Op::kConstant, .type = Type::kInt32, .immediate = number}, 0).id;
    known_constants_.insert(hash, id);
  }
  return {this, id, type};
}

Value Builder::compute(Op op, Type type, std::initializer_list<Value> operands, int immediate) {
  Instruction instruction = {.op = op, .type = type, .immediate = immediate};
  std::ranges::transform(operands, instruction.operands.begin(), &Value::id);
  return add(instruction);
}

Value Builder::load(Op op, Type type, int bytes, bool is_signed, const Place& place, Value mask) {
  Instruction instruction = access(op, type, bytes, place, mask, {});
  instruction.is_signed = is_signed;
  return place.is_constant ? add(instruction) : append(instruction, depth());
}

void Builder::store(Op op, Value value, int bytes, const Place& place, Value mask) {
  append(access(op, value.type, bytes, place, mask, value), depth());
}

void Builder::prefetch(int bytes, const Place& place) {
  append(access(Op::kPrefetch, Type::kWord, bytes, place, {}, {}), depth());
}

void Builder::call(Callback callback) {
  append({.op = Op::kCall, .immediate = static_cast<int>(callbacks_.size())}, depth());
  callbacks_.push_back(std::move(callback));
}

Value Builder::loop(Value begin, Value end, int step, std::span<Value> carried,
                    FunctionRef<void(Value counter)> body) {
  SmallVector<Value, 8> variables;
  for (Value& value : carried) variables.push_back(value = variable(value));
  const Value counter = variables.emplace_back(variable(begin));
  open(/*is_branch=*/false);
  effect(Op::kLoop);
  for (const Value each : variables) rehome(each);
  continue_if_less(counter, end);
  body(counter);

  // One that takes another's value must not see that change first.
  for (size_t i = 0; i < carried.size(); ++i) {
    const bool is_other = carried[i].id != variables[i].id &&
                          std::ranges::count(variables, carried[i].id, &Value::id) > 0;
    if (is_other) carried[i] = variable(carried[i]);
  }
  for (size_t i = 0; i < carried.size(); ++i) {
    effect(Op::kAssign, variables[i], std::exchange(carried[i], variables[i]));
  }
  effect(Op::kAssign, counter, counter + word(step));
  effect(Op::kEndLoop);
  close();
  for (const Value each : variables) rehome(each);
  return counter;
}

void Builder::continue_if_less(Value a, Value b) { effect(Op::kWhile, a, b); }

Lowered Builder::finish() && {
  const std::vector<int>& order = scopes_[0].body;
  const std::vector<Instruction> all = std::exchange(program_.instructions, {});
  std::vector<bool> is_needed(all.size());
  for (const int id : std::views::reverse(order)) {
    if (!is_needed[id] && !all[id].has_effect()) continue;
    is_needed[id] = true;
    for (const int operand : all[id].operands) {
      if (operand != kAbsent) is_needed[operand] = true;
    }
  }
  std::vector<int> numbers(all.size());
  program_.instructions.reserve(std::ranges::count(is_needed, true));
  for (const int id : order) {
    if (!is_needed[id]) continue;
    numbers[id] = static_cast<int>(program_.instructions.size());
    for (int& operand : program_.instructions.emplace_back(all[id]).operands) {
      if (operand != kAbsent) operand = numbers[operand];
    }
  }
  return {std::move(program_), std::move(callbacks_), std::move(numbers_)};
}

Value Builder::add(const Instruction& instruction) {
  const uint32_t hash = hash_of(instruction);
  const int known = known_.find(hash, [&](int id) {
    const auto [its_depth, scope] = homes_[id];
    return program_.instructions[id] == instruction && its_depth <= depth() &&
           scopes_[its_depth].number == scope;
  });
  if (known != HashIndex::kAbsent) return {this, known, instruction.result_type()};
  int needed = instruction.operands[0] == kAbsent ? 0 : scopes_.back().floor;
  for (const int operand : instruction.operands) {
    if (operand != kAbsent) needed = std::max(needed, homes_[operand].depth);
  }
  const Value value = append(instruction, needed);
  known_.insert(hash, value.id);
  return value;
}

Value Builder::append(const Instruction& instruction, int depth) {
  const auto id = static_cast<int>(program_.instructions.size());
  program_.instructions.push_back(instruction);
  homes_.push_back({depth, scopes_[depth].number});
  scopes_[depth].body.push_back(id);
  return {this, id, instruction.result_type()};
}

void Builder::effect(Op op, Value a, Value b) {
  append({.op = op, .type = a.type, .operands = {a.id, b.id, kAbsent, kAbsent}}, depth());
}

Value Builder::variable(Value initial) {
  return append({.op = Op::kVariable,
                 .type = initial.type,
                 .operands = {initial.id, kAbsent, kAbsent, kAbsent}},
                depth());
}

void Builder::open(bool is_branch) {
  const int floor = is_branch ? depth() + 1 : scopes_.empty() ? 0 : scopes_.back().floor;
  scopes_.push_back({scopes_opened_++, floor});
}

void Builder::close() {
  const std::vector<int> body = std::move(scopes_.back().body);
  scopes_.pop_back();
  scopes_.back().body.insert(scopes_.back().body.end(), body.begin(), body.end());
}

Branch::Branch(Value a, Value b, std::span<Value* const> changed) : builder_(*a.builder) {
  for (Value* value : changed) variables_.emplace_back(value, builder_.variable(*value));
  builder_.open(/*is_branch=*/true);
  builder_.effect(Op::kIf, a, b);
}

Branch::~Branch() {
  for (const auto& [value, variable] : variables_) {
    builder_.effect(Op::kAssign, variable, std::exchange(*value, variable));
  }
  builder_.effect(Op::kEndIf);
  builder_.close();
}

Value operator+(Value a, Value b) { return apply(Op::kAdd, a, b); }
Value operator-(Value a, Value b) { return apply(Op::kSubtract, a, b); }
Value operator*(Value a, Value b) { return apply(Op::kMultiply, a, b); }
Value operator/(Value a, Value b) { return apply(Op::kDivide, a, b); }
Value operator&(Value a, Value b) { return apply(Op::kAnd, a, b); }
Value operator|(Value a, Value b) { return apply(Op::kOr, a, b); }
Value operator^(Value a, Value b) { return apply(Op::kXor, a, b); }
Value operator==(Value a, Value b) { return apply(Op::kEqual, a, b); }
Value operator<(Value a, Value b) { return apply(Op::kLess, a, b); }
Value lesser(Value a, Value b) { return apply(Op::kMin, a, b); }
Value greater(Value a, Value b) { return apply(Op::kMax, a, b); }

Value operator<=(Value a, Value b) {
  return holds_floats(a.type) ? apply(Op::kLessEqual, a, b) : invert(b < a);
}

Value operator<<(Value a, int count) {
  return a.builder->compute(Op::kShiftLeft, a.type, {a}, count);
}

Value operator>>(Value a, int count) {
  return a.builder->compute(Op::kShiftRight, a.type, {a}, count);
}

Value invert(Value mask) {
  const Value zero = mask.builder->integer(bits_type(mask.type), 0);
  return mask ^ apply(Op::kEqual, zero, zero);
}

Value select(Value mask, Value yes, Value no) {
  return mask.builder->compute(Op::kSelect, yes.type, {mask, yes, no});
}

Value abs(Value x) {
  return x & x.builder->integer(x.type, is_wide(x.type) ? INT64_MAX : INT32_MAX);
}

Value negate(Value x) { return x ^ x.builder->real(x.type, -0.0); }

Value copy_sign(Value magnitude, Value sign) {
  return abs(magnitude) | (sign & sign.builder->real(sign.type, -0.0));
}

Value sqrt(Value x) { return x.builder->compute(Op::kSqrt, x.type, {x}); }

Value round(Value x, Rounding rounding) {
  return x.builder->compute(Op::kRound, x.type, {x}, static_cast<int>(rounding));
}

Value mul_add(Value a, Value b, Value c) {
  const bool is_fused = holds_floats(a.type) && a.builder->target().has_fma();
  return is_fused ? a.builder->compute(Op::kMulAdd, a.type, {a, b, c}) : a * b + c;
}

Value neg_mul_add(Value a, Value b, Value c) {
  const bool is_fused = a.builder->target().has_fma();
  return is_fused ? a.builder->compute(Op::kNegMulAdd, a.type, {a, b, c}) : c - a * b;
}

}  // namespace weft::detail::cpu::codegen

// Every value is a local, and the engine allocates the registers.

#include "weft/array/cpu/codegen/wasm/printer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

#include "weft/array/cpu/codegen/ir/frame.h"
#include "weft/array/cpu/codegen/wasm/encoding.h"

namespace weft::detail::cpu::codegen::wasm {
namespace {

// For int32, int64, float32 and float64; zero where there is none.
using Forms = std::array<uint8_t, 4>;

Forms forms_of(const Instruction& instruction) {
  constexpr Forms kRoundings[] = {
      {0, 0, 106, 148}, {0, 0, 104, 117}, {0, 0, 103, 116}, {0, 0, 105, 122}};
  // clang-format off
  switch (instruction.op) {
    case Op::kAdd:              return {174, 206, 228, 240};
    case Op::kSubtract:         return {177, 209, 229, 241};
    case Op::kMultiply:         return {181, 213, 230, 242};
    case Op::kDivide:           return {  0,   0, 231, 243};
    case Op::kSqrt:             return {  0,   0, 227, 239};
    case Op::kMin:              return {  0,   0, 234, 246};
    case Op::kMax:              return {  0,   0, 235, 247};
    case Op::kAnd:              return { 78,  78,  78,  78};
    case Op::kOr:               return { 80,  80,  80,  80};
    case Op::kXor:              return { 81,  81,  81,  81};
    case Op::kSelect:           return { 82,  82,  82,  82};
    case Op::kShiftLeft:        return {171, 203,   0,   0};
    case Op::kShiftRight:       return {173, 205,   0,   0};
    case Op::kShiftRightSigned: return {172,   0,   0,   0};
    case Op::kEqual:            return { 55, 214,  65,  71};
    case Op::kLess:             return { 57, 216,  67,  73};
    case Op::kLessEqual:        return {  0,   0,  69,  75};
    default:                    return kRoundings[instruction.immediate];
  }
  // clang-format on
}

VectorCode conversion(Type from, Type to) {
  if (from == Type::kFloat64) return to == Type::kFloat32 ? kDemoteF64 : kTruncateF64;
  if (from == Type::kFloat32) return to == Type::kFloat64 ? kPromoteF32 : kTruncateF32;
  return to == Type::kInt64 ? kExtendSigned32 : is_wide(to) ? kConvertToF64 : kConvertToF32;
}

class Printer {
 public:
  explicit Printer(const Program& program) : program_(program) {
    // The frame is the first local, and words come before vectors.
    const auto is_word = [](const Instruction& each) { return each.type == Type::kWord; };
    const auto words = static_cast<int>(std::ranges::count_if(program.instructions, is_word));
    int next[] = {1 + words, 1};
    for (const Instruction& each : program.instructions) locals_.push_back(next[is_word(each)]++);
    out_.add({2}).number(words).add({kI32}).number(std::ssize(locals_) - words).add({kV128});
  }

  Bytes run() && {
    for (int value = 0; value < std::ssize(locals_); ++value) {
      const Instruction& instruction = program_.instructions[value];
      if (instruction.stores()) {
        store(instruction);
      } else if (instruction.has_effect()) {
        control(instruction);
      } else {
        instruction.type == Type::kWord ? word(instruction) : vector(instruction, value);
        set(value);
      }
    }
    return std::move(out_.add({kConstI32, 1, kEnd}));
  }

 private:
  Bytes& get(int value) { return out_.add({kLocalGet}).number(locals_[value]); }
  Bytes& set(int value) { return out_.add({kLocalSet}).number(locals_[value]); }
  Bytes& constant(int32_t value) { return out_.add({kConstI32}).number(value); }
  void load_from_frame(size_t offset) { out_.add({kLocalGet, 0, kLoadI32, 2}).number(offset); }

  void get_operands(const Instruction& instruction) {
    for (const int operand : instruction.operands) {
      if (operand != kAbsent) get(operand);
    }
  }

  void control(const Instruction& instruction) {
    if (instruction.op == Op::kAssign) {
      get(instruction.operands[1]);
      set(instruction.operands[0]);
      return;
    }
    get_operands(instruction);
    if (instruction.op == Op::kLoop) out_.add({kBlock, kNoResult, kLoop, kNoResult});
    if (instruction.op == Op::kWhile) out_.add({kLessI32, kIsZero, kBranchIf, 1});
    if (instruction.op == Op::kEndLoop) out_.add({kBranch, 0, kEnd, kEnd});
    if (instruction.op == Op::kEndIf) out_.add({kEnd});
    if (instruction.op == Op::kIf) {
      (is_mask(instruction.type) ? out_.vector_op(kAnyTrue) : out_.add({kLessI32}))
          .add({kIf, kNoResult});
    }
    if (instruction.op == Op::kCall) {
      out_.add({kLocalGet, 0});
      constant(instruction.immediate);
      load_from_frame(offsetof(Frame, call));
      out_.add({kCallIndirect, 1, 0, kIsZero, kIf, kNoResult, kConstI32, 0, kReturn, kEnd});
    }
  }

  void word(const Instruction& instruction) {
    const Op op = instruction.op;
    op == Op::kLoad ? address(instruction) : get_operands(instruction);
    if (op == Op::kFrame) out_.add({kLocalGet, 0});
    if (op == Op::kParameter) load_from_frame(sizeof(Frame) + 4 * instruction.immediate);
    if (op == Op::kConstant) constant(instruction.immediate);
    if (op == Op::kFirstLane) out_.vector_op(kExtractI64).add({0, kWrapI64});
    if (op == Op::kLoad) out_.add({kLoadI32, 2}).number(instruction.immediate);
    if (op == Op::kAdd) out_.add({kAddI32});
    if (op == Op::kSubtract) out_.add({kSubtractI32});
    if (op == Op::kMultiply) out_.add({kMultiplyI32});
  }

  void vector(const Instruction& instruction, int value) {
    const auto [a, b, c, unused] = instruction.operands;
    const Type type = instruction.type;
    switch (instruction.op) {
      case Op::kLoad:
      case Op::kLoadOne:
        return load(instruction, value);
      case Op::kConstant:
        return literal(program_.constant(instruction.immediate));
      case Op::kVariable:
        return get_operands(instruction);
      case Op::kSplat:
        is_wide(type) ? get(a).add({kExtendI32}).vector_op(kSplatI64) : get(a).vector_op(kSplatI32);
        return;
      case Op::kConvert:
        get(a).vector_op(conversion(static_cast<Type>(instruction.immediate), type));
        return;
      case Op::kShuffle:
        get(a);
        get(b).vector_op(kShuffle);
        for (const uint32_t index : program_.constant(program_.instructions[c].immediate)) {
          for (int i = 0; i < 4; ++i) out_.add({static_cast<uint8_t>(4 * index + i)});
        }
        return;
      case Op::kMin:
      case Op::kMax:  // WebAssembly's give the first operand for NaN.
        for (const int operand : {b, a}) get(operand);
        break;
      case Op::kSelect:
        for (const int operand : {b, c, a}) get(operand);
        break;
      case Op::kShiftLeft:
      case Op::kShiftRight:
      case Op::kShiftRightSigned:
        get(a);
        constant(instruction.immediate);
        break;
      default:
        get_operands(instruction);
    }
    out_.vector_op(forms_of(instruction)[2 * holds_floats(type) + is_wide(type)]);
  }

  void literal(std::span<const uint32_t> words) {
    out_.vector_op(kConst);
    for (const std::byte part : std::as_bytes(words)) out_.add({static_cast<uint8_t>(part)});
  }

  void address(const Instruction& access) {
    get(access.operands[Instruction::kBase]);
    if (access.operands[Instruction::kIndex] == kAbsent) return;
    get(access.operands[Instruction::kIndex]);
    constant(access.bytes).add({kMultiplyI32, kAddI32});
  }

  // With no promise of alignment.
  Bytes& memory_op(int code, int offset) { return out_.vector_op(code).add({0}).number(offset); }

  static int sized(VectorCode narrowest, unsigned bytes) {
    return narrowest + std::countr_zero(bytes);
  }

  // There are no masked accesses, so each lane has its own.
  template <class Visit>
  void for_each_lane(const Instruction& access, const Visit& visit) {
    const int words = access.bytes == 8 ? 2 : 1;
    for (int lane = 0; lane < 4 / words; ++lane) {
      get(access.operands[Instruction::kMask]).vector_op(kExtractI32);
      out_.add({static_cast<uint8_t>(lane * words), kIf, kNoResult});
      address(access);
      visit(static_cast<uint8_t>(lane), access.immediate + lane * access.bytes);
      out_.add({kEnd});
    }
  }

  void load(const Instruction& access, int value) {
    const int bytes = access.bytes;
    if (access.operands[Instruction::kMask] != kAbsent) {
      literal(std::array<uint32_t, 4>());
      set(value);
      for_each_lane(access, [&](uint8_t lane, int offset) {
        get(value);
        memory_op(sized(kLoadLane8, bytes), offset).add({lane});
        set(value);
      });
      get(value);
    } else {
      const int whole = bytes == 1 ? kLoadZero32 : bytes == 2 ? kLoadZero64 : kLoad;
      address(access);
      memory_op(access.op == Op::kLoadOne ? sized(kLoadSplat8, bytes) : whole, access.immediate);
    }
    if (bytes == 1) out_.vector_op(access.is_signed ? kExtendSigned8 : kExtendUnsigned8);
    if (bytes <= 2) out_.vector_op(access.is_signed ? kExtendSigned16 : kExtendUnsigned16);
  }

  void store(const Instruction& access) {
    const int bytes = access.bytes;
    const int value = access.operands[Instruction::kValue];
    const auto store_lane = [&](uint8_t lane, int offset) {
      get(value);
      memory_op(sized(kStoreLane8, bytes), offset).number(bytes < 4 ? lane * 4 / bytes : lane);
    };
    if (access.operands[Instruction::kMask] != kAbsent) return for_each_lane(access, store_lane);
    address(access);
    if (access.op == Op::kStoreOne) return store_lane(0, access.immediate);
    get(value);
    if (bytes >= 4) {
      memory_op(kStore, access.immediate);
      return;
    }
    get(value).vector_op(kShuffle);
    for (int i = 0; i < 16; ++i) out_.add({static_cast<uint8_t>((i / bytes * 4 + i % bytes) % 16)});
    memory_op(sized(kStoreLane8, 4 * bytes), access.immediate).add({0});
  }

  const Program& program_;
  std::vector<int> locals_;
  Bytes out_;
};

}  // namespace

Image print(const Program& program) {
  enum Section : uint8_t { kTypes = 1, kImports, kFunctions, kExports = 7, kBodies = 10 };
  enum External : uint8_t { kFunction, kTable, kMemory };
  // Those of an Entry and of Frame::call.
  Bytes types;
  types.add({2, kFunctionType, 1, kI32, 1, kI32, kFunctionType, 2, kI32, kI32, 1, kI32});
  Bytes imports;
  imports.add({2}).name("env").name("memory").add({kMemory, 0, 0});
  imports.name("env").name("table").add({kTable, kFunctionReference, 0, 0});

  Bytes all;
  all.add({0, 'a', 's', 'm', 1, 0, 0, 0});
  all.add({kTypes}).part(types).add({kImports}).part(imports);
  all.add({kFunctions}).part(Bytes().add({1, 0}));
  all.add({kExports}).part(Bytes().add({1}).name("run").add({kFunction, 0}));
  all.add({kBodies}).part(Bytes().add({1}).part(Printer(program).run()));
  return {all.take(), 0, static_cast<int>(sizeof(Frame) + program.parameters * sizeof(intptr_t))};
}

}  // namespace weft::detail::cpu::codegen::wasm

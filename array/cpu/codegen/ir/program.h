#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "weft/array/cpu/codegen/ir/target.h"

// The vector program: a list of instructions, each of which is about one of the machine's. A value
// is the number of its instruction, and is assigned once unless it is a variable.
namespace weft::detail::cpu::codegen {

// A word is one signed integer as wide as an address. The others fill a vector. Which of the four
// kinds of number a vector holds is up to each instruction that uses it.
enum class Type : uint8_t { kWord, kInt32, kInt64, kFloat32, kFloat64, kMask32, kMask64 };

constexpr bool is_mask(Type type) { return type >= Type::kMask32; }
constexpr bool holds_floats(Type type) { return type == Type::kFloat32 || type == Type::kFloat64; }
constexpr bool is_wide(Type type) {
  return type == Type::kInt64 || type == Type::kFloat64 || type == Type::kMask64;
}
constexpr Type bits_type(Type type) { return is_wide(type) ? Type::kInt64 : Type::kInt32; }
constexpr Type mask_type(Type type) { return is_wide(type) ? Type::kMask64 : Type::kMask32; }

enum class Op : uint8_t {
  kFrame,      // The address of the Frame.
  kParameter,  // The word with the immediate's number.
  kConstant,   // The immediate as a word, or the vector with its number.
  kSplat,      // A word in every lane of integers.
  kFirstLane,  // An int64, as a word.

  // (base, index, mask, value): consecutive elements of `bytes` each, from the address
  // base + index * bytes + immediate. The index and the mask may be absent. A mask selects the
  // first lanes: a load gives zeros in the others. Elements under 4 bytes take a lane of int32. A
  // word may be loaded too.
  kLoad,
  kLoadOne,  // In every lane.
  kStore,
  kStoreOne,  // Of the first lane.
  kStream,    // A store that bypasses the caches. It is whole, aligned, and not narrow.
  kPrefetch,  // Of any address.

  kAdd,  // These three also take words.
  kSubtract,
  kMultiply,
  kDivide,
  kSqrt,
  kMulAdd,     // a b + c, rounded once.
  kNegMulAdd,  // c - a b, likewise.
  kMin,        // Of floats. These two give the second if they are equal or either is NaN.
  kMax,
  kRound,  // By the immediate, a Rounding.
  kScale,  // a 2^b.
  kAnd,    // These three also take masks, and on x86 the first takes words.
  kOr,
  kXor,
  kShiftLeft,   // By the second operand, or else the immediate. A count past the width gives zero.
  kShiftRight,  // On x86 of a word too, by the immediate.
  kShiftRightSigned,  // Of int32, by the immediate.
  kEqual,             // These three give masks. Integers are signed.
  kLess,
  kLessEqual,  // Of floats.
  kSelect,     // (mask, yes, no).
  // From the Type in the immediate. Widening takes the lower half of the lanes, and narrowing fills
  // it. An int64 is only ever made, from an int32. A float must fit its integer.
  kConvert,
  // (a, b, indices): the pieces of 4 bytes that a constant picks from a and then b.
  kShuffle,

  kVariable,  // A copy, which kAssign may change.
  kAssign,    // (variable, value).
  kLoop,
  kWhile,  // (a, b): leaves the loop unless the word a is less than b.
  kEndLoop,
  kIf,  // (a, b) as for kWhile, or (mask) with any lane set, which is taken to be rare.
  kEndIf,
  kCall,  // The callback with the immediate's number.
};

// In the order of x86's immediates.
enum class Rounding : uint8_t { kNearest, kDown, kUp, kTowardZero };

inline constexpr int kAbsent = -1;

struct Instruction {
  // The places of an access's operands.
  enum : uint8_t { kBase, kIndex, kMask, kValue };

  bool compares() const { return op == Op::kEqual || op == Op::kLess || op == Op::kLessEqual; }
  bool stores() const { return op == Op::kStore || op == Op::kStoreOne || op == Op::kStream; }
  // Those that give no value.
  bool has_effect() const { return stores() || op == Op::kPrefetch || op >= Op::kAssign; }
  Type result_type() const { return compares() ? mask_type(type) : type; }

  bool operator==(const Instruction&) const = default;

  Op op;
  Type type = Type::kWord;
  uint8_t bytes = 0;
  bool is_signed = false;  // How a load extends narrow elements.
  int32_t immediate = 0;
  std::array<int32_t, 4> operands = {kAbsent, kAbsent, kAbsent, kAbsent};
};

struct Program {
  std::span<const uint32_t> constant(int number) const {
    const int length = target.vector_bytes / 4;
    return std::span(constants).subspan(number * length, length);
  }

  bool operator==(const Program&) const = default;

  Target target;
  int parameters = 1;
  std::vector<Instruction> instructions = {};
  std::vector<uint32_t> constants = {};  // One vector after another.
};

uint32_t hash_of(const Instruction& instruction);
uint32_t hash_of(const Program& program);

// A printer's output.
struct Image {
  std::vector<uint8_t> bytes;
  int entry;        // Where machine code starts in them.
  int frame_bytes;  // All that it needs, the Frame included.
};

}  // namespace weft::detail::cpu::codegen

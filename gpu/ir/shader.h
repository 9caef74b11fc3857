#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

// A compute shader as a flat list of statements with structured control flow. It knows nothing of
// any graphics API. `builder.h` writes one, passes rewrite it, and a printer gives it to a driver.
namespace weft::detail::gpu {

// What a register holds. Narrower elements exist only as parts of words in memory.
enum class Type : uint8_t {
  kNone,
  kBool,
  kI32,
  kU32,
  kI64,
  kU64,
  kF32,
  kF64,
  // Cooperative matrices of the shader's MatrixShape, each of which is spread over a subgroup. A
  // constant of one is zero.
  kLeftMatrix,
  kRightMatrix,
  kSumMatrix,
};

// A product of m x k by k x n half floats, which is added to m x n float32. All are multiples of 8.
struct MatrixShape {
  int m = 0;
  int n = 0;
  int k = 0;
  bool is_bfloat16 = false;
};

constexpr bool is_float(Type type) { return type == Type::kF32 || type == Type::kF64; }
constexpr bool is_signed(Type type) { return type == Type::kI32 || type == Type::kI64; }
constexpr bool is_wide(Type type) {
  return type == Type::kI64 || type == Type::kU64 || type == Type::kF64;
}

// Unless noted, operands and result share a type, and integers wrap.
enum class Op : uint8_t {
  kConstant,   // `immediate` holds the bits.
  kParameter,  // (u32 index): that word of the dispatch's parameters.
  kGroup,      // The number of the workgroup; after `legalize`, its place along axis `immediate`.
  kThread,     // The number of the thread in its group.

  kNegate,
  kAdd,  // Float sums and products are rounded one by one, and never regrouped.
  kSubtract,
  kMultiply,
  kDivide,     // Floats, or unsigned integers by anything but zero.
  kRemainder,  // Unsigned integers, by anything but zero.
  // Floats: a * b + c, rounded once or twice, as the device likes. It may be regrouped with the
  // next if `immediate` is 1.
  kMultiplyAdd,

  // The device's own functions of a finite float, with the loose accuracy that APIs promise.
  kSqrt,
  kFloor,  // These three may lose the sign of a zero.
  kTrunc,
  kRint,

  kNot,  // These four also take bools.
  kAnd,
  kOr,
  kXor,
  kShiftLeft,   // (integer, u32 count below its width)
  kShiftRight,  // Keeps the sign of a signed type.
  kCountBits,   // These two are for u32.
  kHighestBit,  // The place of the highest one; all ones for zero.

  // These give a bool. With a NaN, kNotEqual is true and the others are false.
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kSelect,  // (bool, if true, if false)

  kConvert,  // Between numbers, as static_cast does. A float must fit the integer that it becomes.
  kBitcast,  // Between numbers of one width.
  kJoin,     // (u32 low, u32 high): the wide number with those bits.
  kWord,     // (wide number): its word `immediate`, low first.

  kVariable,  // (first value)
  kRead,      // (variable)
  kWrite,     // (variable, value)

  // These name a `memory`, which is indexed by words. `immediate` is a count of 1, 2 or 4, which
  // must divide the index.
  kLoad,   // (u32 index): that many words, of which kPart takes one.
  kPart,   // (load): its word `immediate`.
  kStore,  // (u32 index, that many u32)
  // (u32 index, u32): these give the word as it was. They order no other access.
  kAtomicAdd,
  kAtomicAnd,
  kAtomicOr,
  kAtomicSwapIfEqual,  // (u32 index, u32 expected, u32 replacement)

  // All the threads of a group must reach these together.
  kBarrier,     // Waits for the group, and orders its accesses to shared memory.
  kShuffleXor,  // (u32, u32 mask below the subgroup size): the value in thread `kThread ^ mask`.
  // (u32 index, u32 pitch), both in words of shared memory and multiples of four. Rows are a pitch
  // apart, or columns if `immediate` is 1.
  kMatrixLoad,
  kMatrixStore,        // (index, pitch, sums)
  kMatrixMultiplyAdd,  // (left, right, sums)

  // A value can be used until the end of the block that holds its statement.
  kIf,  // (bool), which always has its kElse.
  kElse,
  kEndIf,
  kLoop,
  kBreakUnless,  // (bool), directly inside a loop.
  kEndLoop,
};

// A value is named by the position of the statement that makes it.
using Id = int32_t;
inline constexpr Id kNoId = -1;

struct Statement {
  Op op;
  Type type = Type::kNone;
  int16_t memory = -1;
  std::array<Id, 5> operands = {kNoId, kNoId, kNoId, kNoId, kNoId};
  uint64_t immediate = 0;
};

// An array of words. Outputs come first, and then inputs. Those of them that are bound take the
// bindings in that order.
struct MemoryInfo {
  enum class Kind : uint8_t { kInput, kOutput, kShared };

  bool is_bound() const { return kind != Kind::kShared && address < 0; }

  Kind kind;
  int words = 0;     // For shared memory: a multiple of four.
  int address = -1;  // For a buffer that is not bound: the two parameters that say where it is.
};

// The parameters are a uniform buffer, which is bound after the others. Word 0 counts the groups.
inline constexpr int kParameterWords = 4096;

// A dispatch lays its groups out in rows of this many, to stay within every device's limit.
inline constexpr uint32_t kGroupsInRow = 32768;

struct Shader {
  // The same without its statements.
  Shader declarations() const { return {threads, memories, {}, matrices}; }

  bool has_matrices() const { return matrices.m > 0; }
  bool uses_subgroups() const {
    return has_matrices() || std::ranges::count(statements, Op::kShuffleXor, &Statement::op) > 0;
  }

  int threads = 0;  // In each group.
  std::vector<MemoryInfo> memories;
  std::vector<Statement> statements;
  MatrixShape matrices = {};
};

}  // namespace weft::detail::gpu

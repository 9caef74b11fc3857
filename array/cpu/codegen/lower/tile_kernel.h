#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/array/cpu/codegen/ir/builder.h"
#include "weft/array/schedule/pass.h"

// A pass's program over a rectangle of its domain, whose size and addresses are parameters.
namespace weft::detail::cpu::codegen {

// What becomes of the results.
enum class Ending : uint8_t {
  kStore,
  kAccumulate,   // Each is combined into the element of its output, by the pass's reduction.
  kFoldColumns,  // The same, where the outputs' rows are all the same memory.
  kFoldRows,     // Each row is folded into one element, as a row loop of the interpreter does.
  // The results are indices into another array. The one output gets the elements there;
  kGather,
  kScatter,  // or the last result is an update, which is combined into them, in order.
};

// Gathered slabs are prefetched this many ahead, so so many addresses after the last must be
// readable.
inline constexpr int kSlabsAhead = 16;

// How an argument or an output lies along a row.
struct Operand {
  enum class Kind : uint8_t {
    kConstant,  // One element for the whole rectangle.
    kPerRow,
    kDense,
    // Dense, from the address that its pointer leads to, plus the value of the next pointer.
    kGathered,
    // Element `field` of each `stride`. Those with one pointer are moved together, and as outputs
    // they have every field.
    kInterleaved,
  };

  Kind kind;
  int pointer;
  int stride = 1;
  int field = 0;
};

// The array that a kGather or a kScatter indexes, along axes of these extents and strides.
struct Indexed {
  DType dtype;
  Layout layout;
  ScalarOp combine = ScalarOp::kCopy;  // Which takes the update.
};

struct TileOperands {
  std::vector<Operand> arguments;
  std::vector<Operand> outputs;
  std::optional<Indexed> indexed = std::nullopt;
  int indexed_pointer = 0;
};

// A wide output is dense, with elements of 4 or 8 bytes.
inline bool is_wide_output(const Operand& output, DType dtype) {
  return output.kind == Operand::Kind::kDense && dtype.itemsize() >= 4;
}

// The numbers of the parameters.
struct TileParameters {
  static constexpr int kRows = 0;
  static constexpr int kColumns = 1;
  // Zero, or for kStore one less than the bytes of a cache line. The columns of a row that come
  // before a line of its first wide output then go apart, and the row must be longer than those.
  static constexpr int kAlignment = 2;
  // Not zero if the wide outputs are to bypass the caches. They must all be aligned by that.
  static constexpr int kStreams = 3;
  static constexpr int address(int pointer) { return 4 + 2 * pointer; }
  static constexpr int row_bytes(int pointer) { return 5 + 2 * pointer; }
};

// The pass has no kChoose.
Lowered lower_tile_kernel(const Pass& pass, const TileOperands& operands, Ending ending,
                          const Target& target);

// About how many instructions that gives.
int64_t estimate_tile_kernel(const Pass& pass, Ending ending, const Target& target);

}  // namespace weft::detail::cpu::codegen

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "weft/array/cpu/codegen/lower/tile_kernel.h"
#include "weft/array/cpu/codegen/routine.h"
#include "weft/array/cpu/interpreter/interpreter.h"

namespace weft::detail::cpu {

// Generated code for a pass's program, and the way to its operands. The code reads and writes an
// array where it lies if that has long rows of a simple kind. Any other is packed, a tile at a
// time.
class TileCode {
 public:
  // What the caller wants of it.
  struct Use {
    // If anything is packed, kFoldRows becomes kStore, and kFoldColumns becomes kAccumulate.
    codegen::Ending ending = codegen::Ending::kStore;
    int64_t row_length = 1;  // For kFoldRows.
    // Whether the results go to the pass's outputs, rather than to the caller's blocks.
    bool writes_outputs = false;
    // For kGather and kScatter. It is the caller's last block, and the updates are the first
    // argument.
    std::optional<codegen::Indexed> indexed = std::nullopt;
  };

  // Null if the system refuses to run it.
  static std::unique_ptr<const TileCode> generate(Pass pass, const Use& use,
                                                  const codegen::Target& target);
  // About how many instructions it would have.
  static int64_t estimate(const Pass& pass);

  codegen::Ending ending() const { return ending_; }
  bool packs() const { return packs_; }
  // The elements that are evenly spaced in every array that is not packed.
  int64_t run_length() const { return extents_.back(); }

 private:
  friend class TileRunner;

  // One of the code's pointers.
  struct Pointer {
    enum class Kind : uint8_t {
      kInPlace,
      kPacked,
      kCallers,
      kIndexed,
      kSlabTable,  // Of gathered slabs: their addresses, and then the place in each.
      kInSlab,
    };

    bool has_strides() const { return kind == Kind::kInPlace || kind >= Kind::kSlabTable; }

    Kind kind;
    bool is_output;
    int number;  // Among the arguments, or the outputs.
    Argument array;
    bool is_wide_output = false;
    Dims byte_strides = {};  // Along `extents_`, if it `has_strides`.
    std::optional<Strided> strided = std::nullopt;
  };

  std::vector<codegen::Operand> place(const Pass& pass, bool are_outputs);
  void join_axes(const Shape& domain);

  std::vector<Pointer> pointers_;
  Shape extents_;  // The domain, over as few axes as the arrays in place allow.
  codegen::Ending ending_ = codegen::Ending::kStore;
  bool packs_ = false;
  codegen::Routine routine_;
};

// One thread's state for running a TileCode. If that packs, tiles have at most `capacity` elements.
class TileRunner {
 public:
  TileRunner(const TileCode& code, const Addresses& addresses, int64_t capacity);
  TileRunner(TileRunner&&) = default;
  ~TileRunner();

  // The caller's `blocks` are dense.
  void run(const Tile& tile, Destinations blocks = {});
  // Their rows are `pitch` elements apart, and each belongs to one of the tile's.
  void run(const Tile& tile, Destinations blocks, int64_t pitch);

 private:
  // Where a rectangle's first element is in a block, and the distance between its rows.
  struct InBlock {
    int64_t start;
    int64_t pitch;
  };

  void pack(const Tile& tile, Destinations blocks);
  void unpack(const Tile& tile) const;
  void run_rectangle(const Tile& rectangle, InBlock packed, InBlock callers);
  void run_piece(const Tile& piece, InBlock packed, InBlock callers, int row_axis,
                 int64_t row_step);

  const TileCode& code_;
  codegen::Invocation invocation_;
  Scratch scratch_;
  // For each pointer: its array, and where the code finds that or its block.
  SmallVector<Address, 16> arrays_;
  SmallVector<std::byte*, 16> bases_;
  SmallVector<ReadCache, 4> caches_;  // For each that is packed.
  bool may_stream_;
};

}  // namespace weft::detail::cpu

#include <algorithm>
#include <array>

#include "weft/array/cpu/passes/tile_code.h"

namespace weft::detail::cpu {
namespace {

using Parameters = codegen::TileParameters;

// In a shorter row, aligning the stores costs more than it saves.
constexpr int64_t kShortestAlignedRow = 256;

}  // namespace

TileRunner::TileRunner(const TileCode& code, const Addresses& addresses, int64_t capacity)
    : code_(code),
      invocation_(code.routine_),
      scratch_(code.packs_ ? std::ranges::count(code.pointers_, TileCode::Pointer::Kind::kPacked,
                                                &TileCode::Pointer::kind)
                           : 0,
               capacity * int64.itemsize()),
      may_stream_(addresses.footprint > 0 && !addresses.is_in_place()) {
  using enum TileCode::Pointer::Kind;
  for (const TileCode::Pointer& pointer : code.pointers_) {
    const auto all = pointer.is_output ? addresses.outputs : addresses.arguments;
    Address array = arrays_.emplace_back(
        pointer.kind != kCallers && pointer.kind != kIndexed ? all[pointer.number] : nullptr);
    if (pointer.kind == kPacked) caches_.push_back({scratch_.block(caches_.size())});
    if (!pointer.is_wide_output) continue;
    may_stream_ = may_stream_ && pointer.kind == kInPlace &&
                  Sink(*pointer.strided, array, addresses.footprint).streams();
  }
  bases_ = arrays_;
}

TileRunner::~TileRunner() {
  if (may_stream_) finish_streaming();
}

void TileRunner::run(const Tile& tile, Destinations blocks) {
  if (!tile.is_range()) return run(tile, blocks, tile.columns);
  pack(tile, blocks);
  // The rest of a run, whole runs, and the start of another.
  const int64_t length = code_.run_length();
  for (int64_t done = 0; done < tile.size();) {
    const int64_t left = tile.size() - done;
    const int64_t columns = std::min(left, length - (tile.start + done) % length);
    const int64_t rows = columns == length ? left / length : 1;
    run_rectangle({tile.start + done, rows, columns, length}, {done, length}, {done, length});
    done += rows * columns;
  }
  unpack(tile);
}

void TileRunner::run(const Tile& tile, Destinations blocks, int64_t pitch) {
  pack(tile, blocks);
  run_rectangle(tile, {0, tile.columns}, {0, pitch});
  unpack(tile);
}

void TileRunner::pack(const Tile& tile, Destinations blocks) {
  using enum TileCode::Pointer::Kind;
  ReadCache* cache = caches_.data();
  for (int i = 0; i < bases_.size(); ++i) {
    const TileCode::Pointer& pointer = code_.pointers_[i];
    if (pointer.kind == kCallers || pointer.kind == kIndexed) bases_[i] = blocks[pointer.number];
    if (pointer.kind != kPacked) continue;
    bases_[i] =
        pointer.is_output
            ? cache->block
            : const_cast<std::byte*>(Source(*pointer.strided, arrays_[i]).read_dense(tile, *cache));
    ++cache;
  }
}

void TileRunner::unpack(const Tile& tile) const {
  for (int i = 0; i < bases_.size() && code_.packs_; ++i) {
    const TileCode::Pointer& pointer = code_.pointers_[i];
    if (!pointer.is_output || pointer.kind != TileCode::Pointer::Kind::kPacked) continue;
    Sink(*pointer.strided, arrays_[i], /*footprint=*/0).write(tile, bases_[i]);
  }
}

// Cuts it into pieces whose rows each lie in one run, and follow each other along one axis.
void TileRunner::run_rectangle(const Tile& rectangle, InBlock packed, InBlock callers) {
  const auto [start, rows, columns, pitch] = rectangle;
  const Shape& extents = code_.extents_;
  const int64_t length = extents.back();
  int axis = extents.size() - 1;
  if (axis == 0 || start % length + (rows - 1) * pitch + columns <= length) {
    return run_piece(rectangle, packed, callers, axis, pitch);
  }
  // The elements in one step along the axis.
  int64_t inner = 1;
  while (axis > 0 && pitch % (inner * extents[axis]) == 0) inner *= extents[axis--];
  const int64_t step = pitch / inner;
  const int64_t in_turn = extents[axis] % step == 0 ? extents[axis] / step : 1;
  const bool is_aligned = start % pitch + columns <= pitch;
  for (int64_t row = 0, count = 0; row < rows; row += count) {
    const int64_t first = start + row * pitch;
    count = is_aligned ? std::min(rows - row, in_turn - first / pitch % in_turn) : 1;
    for (int64_t column = 0, width = 0; column < columns; column += width) {
      width = std::min(columns - column, length - (first + column) % length);
      const auto moved = [&](InBlock block) {
        return InBlock{block.start + row * block.pitch + column, block.pitch};
      };
      run_piece({first + column, count, width, pitch}, moved(packed), moved(callers), axis, step);
    }
  }
}

void TileRunner::run_piece(const Tile& piece, InBlock packed, InBlock callers, int row_axis,
                           int64_t row_step) {
  using enum TileCode::Pointer::Kind;
  Dims position = code_.extents_;
  position[0] = piece.start;
  for (int axis = position.size() - 1; axis > 0; --axis) {
    position[axis] = position[0] % code_.extents_[axis];
    position[0] /= code_.extents_[axis];
  }
  const bool aligns = piece.columns >= kShortestAlignedRow;
  bool streams = may_stream_ && aligns;
  std::optional<std::array<int64_t, 3>> alignment;  // Of the first wide output.
  for (int i = 0; i < bases_.size(); ++i) {
    const TileCode::Pointer& pointer = code_.pointers_[i];
    const int64_t itemsize = pointer.array.dtype.itemsize();
    const InBlock block = pointer.kind == kPacked    ? packed
                          : pointer.kind == kCallers ? callers
                                                     : InBlock();
    int64_t start = block.start * itemsize;
    int64_t row_bytes = block.pitch * itemsize;
    if (pointer.has_strides()) {
      start = pointer.array.layout.offset * itemsize;
      for (int axis = 0; axis < position.size(); ++axis)
        start += position[axis] * pointer.byte_strides[axis];
      row_bytes = row_step * pointer.byte_strides[row_axis];
    }
    for (int64_t* bytes : {&start, &row_bytes}) {
      if (pointer.kind == kSlabTable)
        *bytes = *bytes / (kSlabPitch * itemsize) * int64_t{sizeof(Address)};
      if (pointer.kind == kInSlab) *bytes %= kSlabPitch * itemsize;
    }
    if (pointer.kind != kInSlab) start += reinterpret_cast<intptr_t>(bases_[i]);
    invocation_.set(Parameters::address(i), static_cast<intptr_t>(start));
    invocation_.set(Parameters::row_bytes(i), static_cast<intptr_t>(row_bytes));
    if (!streams || !pointer.is_wide_output) continue;
    const std::array own = {itemsize, start % kCacheLine, row_bytes % kCacheLine};
    streams = own == alignment.value_or(own);
    alignment = own;
  }
  invocation_.set(Parameters::kRows, static_cast<intptr_t>(piece.rows));
  invocation_.set(Parameters::kColumns, static_cast<intptr_t>(piece.columns));
  invocation_.set(Parameters::kAlignment, aligns ? intptr_t{kCacheLine - 1} : 0);
  invocation_.set(Parameters::kStreams, intptr_t{streams});
  invocation_.run();
}

}  // namespace weft::detail::cpu

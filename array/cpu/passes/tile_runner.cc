#include <algorithm>

#include "weft/array/cpu/passes/tile_code.h"

namespace weft::detail::cpu {
namespace {

using Parameters = codegen::TileParameters;

// Each streamed row is a call or two of its own.
constexpr int64_t kShortestStreamedRun = 512;

}  // namespace

TileRunner::TileRunner(const TileCode& code, const Addresses& addresses, int64_t capacity)
    : code_(code),
      invocation_(code.routine_),
      scratch_(code.packs_ ? std::ranges::count(code.pointers_, TileCode::Pointer::Kind::kPacked,
                                                &TileCode::Pointer::kind)
                           : 0,
               capacity * int64.itemsize()) {
  using enum TileCode::Pointer::Kind;
  bool streams = code.run_length() >= kShortestStreamedRun;
  for (const TileCode::Pointer& pointer : code.pointers_) {
    const int64_t itemsize = pointer.array.dtype.itemsize();
    const auto all = pointer.is_output ? addresses.outputs : addresses.arguments;
    const Address& array =
        arrays_.emplace_back(pointer.kind != kCallers ? all[pointer.number] : Address());
    bases_.push_back(pointer.kind == kInPlace ? array.data + pointer.array.layout.offset * itemsize
                                              : nullptr);
    if (pointer.kind == kPacked) caches_.push_back({scratch_.block(caches_.size())});
    const bool is_interleaved = pointer.kind == kInPlace && pointer.byte_strides.back() > itemsize;
    if (!pointer.is_output || itemsize < 4 || is_interleaved) continue;
    streams = streams && pointer.kind == kInPlace && Sink(*pointer.strided, array).streams();
    streamed_.push_back(arrays_.size() - 1);
  }
  if (!streams) streamed_.clear();
  invocation_.set(Parameters::kStreams, intptr_t{0});
}

TileRunner::~TileRunner() {
  if (!streamed_.empty()) finish_streaming();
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
    if (pointer.kind == kCallers) bases_[i] = blocks[pointer.number];
    if (pointer.kind != kPacked) continue;
    bases_[i] = pointer.is_output
                    ? cache->block
                    : const_cast<std::byte*>(
                          Source(*pointer.strided, arrays_[i].data).read_dense(tile, *cache));
    ++cache;
  }
}

void TileRunner::unpack(const Tile& tile) const {
  for (int i = 0; i < bases_.size() && code_.packs_; ++i) {
    const TileCode::Pointer& pointer = code_.pointers_[i];
    if (!pointer.is_output || pointer.kind != TileCode::Pointer::Kind::kPacked) continue;
    Sink(*pointer.strided, {arrays_[i].data, /*footprint=*/0}).write(tile, bases_[i]);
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
  SmallVector<std::byte*, 16> starts = bases_;
  Dims row_bytes;
  for (int i = 0; i < starts.size(); ++i) {
    const TileCode::Pointer& pointer = code_.pointers_[i];
    const int64_t itemsize = pointer.array.dtype.itemsize();
    const InBlock block = pointer.kind == kPacked ? packed : callers;
    int64_t between_rows = block.pitch * itemsize;
    if (pointer.kind == kInPlace) {
      for (int axis = 0; axis < position.size(); ++axis) {
        starts[i] += position[axis] * pointer.byte_strides[axis];
      }
      between_rows = row_step * pointer.byte_strides[row_axis];
    } else {
      starts[i] += block.start * itemsize;
    }
    invocation_.set(Parameters::address(i), starts[i]);
    invocation_.set(Parameters::row_bytes(i), static_cast<intptr_t>(between_rows));
    if (!streamed_.empty()) row_bytes.push_back(between_rows);
  }
  if (streamed_.empty()) {
    invocation_.set(Parameters::kRows, static_cast<intptr_t>(piece.rows));
    invocation_.set(Parameters::kColumns, static_cast<intptr_t>(piece.columns));
    return invocation_.run();
  }
  for (int64_t row = 0; row < piece.rows; ++row) {
    stream_row(piece.columns, starts);
    for (int i = 0; i < starts.size(); ++i) starts[i] += row_bytes[i];
  }
}

// Only whole cache lines are streamed, so the columns before the first go apart.
void TileRunner::stream_row(int64_t columns, std::span<std::byte* const> starts) {
  const auto address_of = [&](int i, int64_t column) {
    const TileCode::Pointer& pointer = code_.pointers_[i];
    const bool in_place = pointer.kind == TileCode::Pointer::Kind::kInPlace;
    return starts[i] +
           column * (in_place ? pointer.byte_strides.back() : pointer.array.dtype.itemsize());
  };
  const auto run_columns = [&](int64_t begin, int64_t end) {
    for (int i = 0; i < std::ssize(starts); ++i) {
      invocation_.set(Parameters::address(i), address_of(i, begin));
    }
    const auto is_aligned = [&](int i) { return bytes_to_next_line(address_of(i, begin)) == 0; };
    invocation_.set(Parameters::kStreams, intptr_t{std::ranges::all_of(streamed_, is_aligned)});
    invocation_.set(Parameters::kRows, intptr_t{1});
    invocation_.set(Parameters::kColumns, static_cast<intptr_t>(end - begin));
    invocation_.run();
  };
  const int leader = streamed_[0];
  const int64_t head = std::min(
      columns, bytes_to_next_line(starts[leader]) / code_.pointers_[leader].array.dtype.itemsize());
  if (head > 0) run_columns(0, head);
  run_columns(head, columns);
}

}  // namespace weft::detail::cpu

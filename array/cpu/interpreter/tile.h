#pragma once

#include <algorithm>
#include <cstdint>

#include "weft/array/cpu/loops/loops.h"
#include "weft/array/types/layout.h"

namespace weft::detail::cpu {

// The elements that a program usually handles at a time: few enough for its values to stay in L1,
// and enough to hide the cost of calling each step.
inline constexpr int64_t kBlock = 1024;

// A run of more elements than this pays for its own calls, and is read where it lies.
inline constexpr int64_t kShortRun = kBlock / 4;

// A piece of a kernel's domain, by position in C order: element (i, j) is number
// `start + i * pitch + j`. Since it knows nothing of strides, neither can the order of a reduction.
struct Tile {
  static Tile range(int64_t start, int64_t count) { return {start, 1, count, count}; }

  int64_t size() const { return rows * columns; }
  bool is_range() const { return rows == 1 || columns == pitch; }

  int64_t start;
  int64_t rows;
  int64_t columns;
  int64_t pitch;
};

// Cuts a domain, seen as a matrix of `pitch` columns, into tiles, which it numbers row by row.
class Tiling {
 public:
  Tiling(int64_t size, int64_t pitch, int64_t tile_rows, int64_t tile_columns)
      : rows_(size / pitch),
        pitch_(pitch),
        tile_rows_(std::min(tile_rows, rows_)),
        tile_columns_(std::min(tile_columns, pitch)),
        across_(ceil_divide(pitch, tile_columns_)) {}

  // Tiles of about a block, each a part of one run or several whole short ones.
  static Tiling along_runs(int64_t size, int64_t run) {
    if (run > kShortRun) return {size, run, 1, run < kBlock + kShortRun ? run : kBlock};
    return {size, run, kBlock / run, run};
  }

  int64_t count() const { return ceil_divide(rows_, tile_rows_) * across_; }
  int64_t capacity() const { return tile_rows_ * tile_columns_; }

  // Calls `visit(tile)` for tiles [begin, end).
  template <class Visit>
  void for_each(int64_t begin, int64_t end, const Visit& visit) const {
    int64_t row = begin / across_ * tile_rows_;
    int64_t column = begin % across_ * tile_columns_;
    for (int64_t i = begin; i < end; ++i) {
      visit(Tile{row * pitch_ + column, std::min(tile_rows_, rows_ - row),
                 std::min(tile_columns_, pitch_ - column), pitch_});
      column += tile_columns_;
      if (column < pitch_) continue;
      column = 0;
      row += tile_rows_;
    }
  }

 private:
  int64_t rows_;
  int64_t pitch_;
  int64_t tile_rows_;
  int64_t tile_columns_;
  int64_t across_;
};

// Finds the elements of tiles in one layout.
class Locator {
 public:
  explicit Locator(const Layout& layout) : runs_(layout.collapsed()) {}

  // The elements that are evenly spaced in the buffer, and that spacing.
  int64_t run_length() const { return runs_.shape.back(); }
  int64_t run_stride() const { return runs_.strides.back(); }

  const Layout& runs() const { return runs_; }
  bool is_one_run() const { return runs_.shape.size() == 1; }

  // Of its first element.
  int64_t place_of(const Tile& tile) const { return runs_.locate(tile.start); }

  // If neighbours in the buffer are not neighbours in C order, as in a transpose: how far apart
  // they are there. Otherwise zero.
  int64_t transposing_pitch() const;

  // The tile as one patch, which starts at `place`, if it is one.
  bool as_patch(const Tile& tile, int64_t& place, Patch& patch) const {
    if (!is_one_run() || !tile.is_range()) return find_patch(tile, place, patch);
    place = runs_.offset + tile.start * runs_.strides[0];
    patch = {1, tile.size(), 0, runs_.strides[0]};
    return true;
  }

  // Covers the tile, in order, with calls of `visit(place, patch)`.
  template <class Visit>
  void for_each_patch(const Tile& tile, const Visit& visit) const {
    int64_t place = 0;
    Patch patch;
    if (as_patch(tile, place, patch)) return visit(place, patch);
    const bool one_range = tile.columns == tile.pitch;
    for (int64_t row = 0; row < (one_range ? 1 : tile.rows); ++row) {
      int64_t start = tile.start + row * tile.pitch;
      for (const int64_t end = start + (one_range ? tile.size() : tile.columns); start < end;) {
        place = first_patch(start, end - start, patch);
        visit(place, patch);
        start += patch.rows * patch.columns;
      }
    }
  }

 private:
  bool find_patch(const Tile& tile, int64_t& place, Patch& patch) const;

  // The largest patch at the front of a range: part of a run, or whole runs. Returns its place.
  int64_t first_patch(int64_t start, int64_t count, Patch& patch) const;

  Layout runs_;
};

}  // namespace weft::detail::cpu

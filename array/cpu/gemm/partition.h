#pragma once

#include <algorithm>
#include <cstdint>

namespace weft::detail::cpu {

constexpr int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

// An axis cut into nearly equal parts, at multiples of `granule`.
struct Cuts {
  int64_t extent;
  int64_t granule;
  int64_t parts = 1;

  int64_t granules() const { return divide_up(extent, granule); }

  // Where `part` begins, and the one before it ends.
  int64_t start(int64_t part) const {
    if (part == 0) return 0;
    if (part == parts) return extent;
    return (granules() / parts * part + std::min(part, granules() % parts)) * granule;
  }
};

// How each result of a batch is cut into pieces, and how many threads share them.
struct Partition {
  Cuts rows;
  Cuts columns;
  int threads = 1;
};

// What a kernel asks of its pieces.
struct PieceShape {
  int64_t row_granule;
  int64_t column_granule;
  int64_t max_columns;  // A multiple of the granule.
  int64_t lanes;        // Columns that one instruction handles.
};

// Plans `batch` products of m x k by k x n, none of these 0, for at most `threads` threads.
Partition partition(int64_t m, int64_t n, int64_t k, int64_t batch, const PieceShape& shape,
                    int threads);

}  // namespace weft::detail::cpu

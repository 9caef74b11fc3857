#pragma once

#include <algorithm>
#include <cstdint>

#include "weft/gpu/kernels/dispatch.h"

namespace weft::detail::gpu {

// Cuts rows of one length into chunks, each of which is either some whole rows or a piece of one.
struct Chunking {
  // As many whole rows as fit `capacity`; or, if none does, pieces of that length.
  Chunking(int64_t rows, int64_t length, int64_t capacity)
      : size(rows * length),
        band(std::max<int64_t>(capacity / length, 1) * length),
        capacity(capacity),
        pieces(ceil_divide(length, capacity)) {}

  int64_t count() const { return ceil_divide(size, band) * pieces; }

  int64_t size;
  int64_t band;  // The length of the rows that go together.
  int64_t capacity;
  int64_t pieces;  // Of each row.
};

struct Chunk {
  Value first;  // Among all the elements.
  Value count;
  Value piece;   // Which of its row's it is,
  Value offset;  // and where in the row it starts.
};

// A Chunking, declared to a dispatch.
class Chunks {
 public:
  Chunks(Dispatch& dispatch, const Chunking& chunking)
      : size_(dispatch.count(chunking.size)),
        band_(dispatch.count(chunking.band)),
        capacity_(dispatch.count(chunking.capacity)),
        pieces_(dispatch.count(chunking.pieces)) {}

  Chunk operator[](Value number) const {
    const Value piece = number % pieces_;
    const Value offset = piece * capacity_;
    const Value first = number / pieces_ * band_ + offset;
    return {first, lesser(lesser(band_ - offset, capacity_), size_ - first), piece, offset};
  }

 private:
  Parameter size_;
  Parameter band_;
  Parameter capacity_;
  Parameter pieces_;
};

}  // namespace weft::detail::gpu

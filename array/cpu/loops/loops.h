#pragma once

#include <cstdint>

#include "weft/array/cpu/runtime/cache_line.h"
#include "weft/array/types/dtype.h"
#include "weft/array/types/reduction.h"
#include "weft/array/types/scalar_op.h"

// The inner loops, each over a block that is meant to stay in L1. They are compiled for several
// instruction sets, and the finders return the best one that the processor has.
namespace weft::detail::cpu {

// A block of elements, or one element that stands for all of them.
struct Values {
  const void* data;
  bool uniform;
};

// Applies a scalar op to `count` elements. `result` may be an operand only for the four
// arithmetic ops, the minima and maxima, and their equivalents on bool.
using Loop = void (*)(const Values* operands, void* result, int64_t count);

// `operand` is the dtype of the op's last operand. Null if the op would need arithmetic on half
// floats, which is done in float32.
Loop find_loop(ScalarOp op, DType operand, DType result);

// A rectangle of elements, with strides in elements.
struct Patch {
  int64_t rows;
  int64_t columns;
  int64_t row_stride;
  int64_t column_stride;

  bool is_dense() const { return column_stride == 1 && (rows == 1 || row_stride == columns); }
  bool is_uniform() const {
    return (column_stride == 0 || columns == 1) && (rows == 1 || row_stride == 0);
  }
  friend bool operator==(const Patch& a, const Patch& b) = default;
};

// Folds each of `rows` consecutive rows of `length` elements into `values`. The arg forms also
// write each winner's position in its row. The rows from `continuing` on are each a part of the one
// whose value stands before its own: for those they do so only if it beats that, and else repeat
// that value.
using RowLoop = void (*)(const void* data, int64_t rows, int64_t length, void* values,
                         int64_t* positions, int64_t continuing);
// Element i of a row of floats joins chain i % kRowChains, and the chains are then folded in
// halves.
inline constexpr int kRowChains = 32;
// From this length on, in bytes, it reads two rows at once. Memory gives more to two streams.
inline constexpr int64_t kPairedRowBytes = 1024;

// Folds more rows, one after another, into `values`, side by side. Where one strictly beats the
// value so far, the arg forms note the row's position: that of the first is given.
using ColumnLoop = void (*)(const void* data, const Patch& rows, void* values, int64_t position,
                            int64_t* positions);

struct FoldLoops {
  RowLoop rows;
  ColumnLoop columns;
};
// `dtype` is not a half float.
const FoldLoops& find_fold_loops(Reduction reduction, DType dtype);

// Finds the places of at most kMostSearches values among `length` sorted elements.
using SearchLoop = void (*)(const void* sorted, int64_t length, const void* values, int64_t count,
                            int64_t* found);
SearchLoop find_search_loop(DType dtype, bool right);
inline constexpr int64_t kMostSearches = 256;

// Turns indices along an axis, which count from the end if negative, into distances in a buffer. It
// sets `places` to them, or with `adds` adds them.
void place_indices(const int64_t* indices, int64_t count, int64_t extent, int64_t stride, bool adds,
                   int64_t* places);

// Copy between a patch and a dense block of its shape.
using PackLoop = void (*)(const Patch& patch, const void* strided, void* dense);
using UnpackLoop = void (*)(const Patch& patch, const void* dense, void* strided);
PackLoop find_pack_loop(int64_t itemsize);
UnpackLoop find_unpack_loop(int64_t itemsize);

// Writes the place of each element of a patch that starts at `first`.
void write_places(const Patch& patch, int64_t first, int64_t* dense);

// Copies the values whose bytes in `mask` are 1 to the front of `kept`, and may write one vector of
// rubbish after them.
using CompressLoop = void (*)(const void* values, const uint8_t* mask, int64_t count, void* kept);
CompressLoop find_compress_loop(int64_t itemsize);
inline constexpr int64_t kLongestVector = 64;  // In bytes.

// `memcpy` that bypasses the caches, which saves reading lines that are about to be overwritten.
// A thread calls `finish_streaming` before it lets another read what it wrote.
void stream(void* destination, const void* source, int64_t bytes);
void finish_streaming();

}  // namespace weft::detail::cpu

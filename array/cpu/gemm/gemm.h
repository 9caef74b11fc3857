#pragma once

#include <cstdint>
#include <utility>

#include "weft/array/base/function_ref.h"

namespace weft::detail::cpu {

// Strides count elements, and may be negative or zero.
template <class T>
struct Matrix {
  const T* data;
  int64_t row_stride;
  int64_t column_stride;

  const T* at(int64_t row, int64_t column) const {
    return data + row * row_stride + column * column_stride;
  }
  // The part whose top left corner is the given element.
  Matrix from(int64_t row, int64_t column) const {
    return {at(row, column), row_stride, column_stride};
  }
  Matrix transposed() const { return {data, column_stride, row_stride}; }
};

// A rectangle of a dense result: element (i, j) is number `start + i * pitch + j`.
struct Block {
  int64_t start;
  int64_t rows;
  int64_t columns;
  int64_t pitch;
};
using BlockListener = FunctionRef<void(const Block&)>;

// `batch` products of an m x k and a k x n matrix. Any extent may be 0.
template <class T>
struct Product {
  int64_t m;
  int64_t n;
  int64_t k;
  int64_t batch;
  // Called from several threads at once, and perhaps several times for one index.
  FunctionRef<std::pair<Matrix<T>, Matrix<T>>(int64_t index)> operands;
  // Dense, batch x m x n, and apart from the operands. Need not be initialised.
  T* result;
  // If it is given, it is called with each block of the result as soon as that is finished, on the
  // thread that computed it. The blocks cover the result once.
  const BlockListener* finished = nullptr;
  // If so, `result` is a block of a larger matrix of floats, whose rows are `pitch` apart, and the
  // product is subtracted from it. Then `k` is not 0.
  bool subtracts = false;
  int64_t pitch = n;
};

// Each element of a product is a sum of multiply-adds. Up to this depth, it is one chain of them
// from zero, unless it `sums_in_chains`. Term p then joins chain p % kChains, and those are folded
// in halves.
inline constexpr int64_t kOneBlockDepth = 256;
inline constexpr int64_t kChains = 16;
constexpr bool sums_in_chains(int64_t m, int64_t n, int64_t k) {
  return k >= kChains && (m == 1 || n == 1);
}

// Computes the products on as many of `threads` threads as pay. T is float, double, uint32_t or
// uint64_t; integers wrap.
//
// The order of the additions follows from m, n and k alone, so the bits of a result do not depend
// on strides, threads, the batch, or which instruction set with fused multiply-add runs it.
template <class T>
void gemm(const Product<T>& product, int threads);

}  // namespace weft::detail::cpu

#pragma once

#include <cstdint>
#include <utility>

#include "weft/array/base/function_ref.h"
#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/ir/primitive.h"

namespace weft::detail::cpu {

// `count` pairs of an n x n and an n x m matrix. For a method of one operand, m is 0.
template <class T>
struct Systems {
  T* result(int64_t index) const { return results + index * result_size; }

  Eliminate::Method method;
  int64_t n;
  int64_t m;
  int64_t count;
  FunctionRef<std::pair<Matrix<T>, Matrix<T>>(int64_t index)> operands;
  T* results;  // Dense, and apart from the operands.
  int64_t result_size;
  FunctionRef<void(int64_t index)> fail;  // Throws.
};

// Applies the method to each, on at most `threads` threads. T is float or double. The bits of a
// result depend neither on the threads nor on the other systems.
//
// To pivot, one of the two rows that change places is also negated. That keeps the determinant,
// which is then the product of the pivots, so no permutation has to be kept.
template <class T>
void eliminate(const Systems<T>& systems, int threads);

}  // namespace weft::detail::cpu

// Operations on the rows of a matrix, and on blocks of them.

#if defined(WEFT_ELIMINATION_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ELIMINATION_ROWS_INL_H_
#undef WEFT_ELIMINATION_ROWS_INL_H_
#else
#define WEFT_ELIMINATION_ROWS_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "hwy/highway.h"
#include "weft/array/cpu/gemm/gemm.h"
#include "weft/array/cpu/gemm/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

// A matrix that can be written, with contiguous rows.
template <class T>
struct Rows {
  T* at(int64_t row, int64_t column) const { return data + row * pitch + column; }
  Rows from(int64_t row, int64_t column) const { return {at(row, column), pitch}; }
  Matrix<T> matrix() const { return {data, pitch, 1}; }

  T* data;
  int64_t pitch;
};

// x -= factor * y.
template <class T>
HWY_INLINE void subtract_multiple(T* x, T factor, const T* y, int64_t count) {
  const Tag<T> d;
  const auto factors = hn::Set(d, factor);
  int64_t i = 0;
  HWY_UNROLL(2)
  for (; i + kLanes<T> <= count; i += kLanes<T>) {
    hn::StoreU(hn::NegMulAdd(factors, hn::LoadU(d, y + i), hn::LoadU(d, x + i)), d, x + i);
  }
  if (const auto rest = static_cast<size_t>(count - i); rest > 0) {
    const auto last = hn::NegMulAdd(factors, hn::LoadN(d, y + i, rest), hn::LoadN(d, x + i, rest));
    hn::StoreN(last, d, x + i, rest);
  }
}

template <class T>
HWY_NOINLINE void divide(T* x, T divisor, int64_t count) {
  const Tag<T> d;
  const auto divisors = hn::Set(d, divisor);
  int64_t i = 0;
  HWY_UNROLL(1)
  for (; i + kLanes<T> <= count; i += kLanes<T>) {
    hn::StoreU(hn::Div(hn::LoadU(d, x + i), divisors), d, x + i);
  }
  const auto rest = static_cast<size_t>(count - i);
  hn::StoreN(hn::Div(hn::LoadN(d, x + i, rest), divisors), d, x + i, rest);
}

// The position of the first element of the largest magnitude. Beside a NaN, it may be any.
template <class T>
int64_t find_largest(const T* x, int64_t count) {
  const Tag<T> d;
  const auto magnitudes = [&](int64_t i) HWY_ATTR {
    return hn::Abs(i + kLanes<T> <= count ? hn::LoadU(d, x + i)
                                          : hn::LoadN(d, x + i, static_cast<size_t>(count - i)));
  };
  auto largest = hn::Zero(d);
  for (int64_t i = 0; i < count; i += kLanes<T>) largest = hn::Max(largest, magnitudes(i));
  largest = hn::MaxOfLanes(d, largest);
  for (int64_t i = 0; i < count; i += kLanes<T>) {
    const intptr_t lane = hn::FindFirstTrue(d, hn::Eq(magnitudes(i), largest));
    if (lane >= 0) return i + lane < count ? i + lane : 0;
  }
  return 0;
}

// Row `upper` takes row `lower`, which takes the negative of that.
template <class T>
HWY_NOINLINE void exchange(const Rows<T>& x, int64_t upper, int64_t lower, int64_t columns) {
  T* HWY_RESTRICT const first = x.at(upper, 0);
  T* HWY_RESTRICT const second = x.at(lower, 0);
  for (int64_t j = 0; j < columns; ++j) first[j] = std::exchange(second[j], -first[j]);
}

template <class T>
HWY_NOINLINE void copy(const Matrix<T>& from, const Rows<T>& to, int64_t rows, int64_t columns) {
  const int64_t whole = columns - columns % kLanes<T>;
  pack(from, rows, whole, to.data, to.pitch);
  for (int64_t i = 0; i < rows && whole < columns; ++i) {
    HWY_UNROLL(1)
    for (int64_t j = whole; j < columns; ++j) *to.at(i, j) = *from.at(i, j);
  }
}

// c -= a b, where a is m x k and b is k x n.
template <class T>
void subtract_product(const Rows<T>& c, const Matrix<T>& a, const Matrix<T>& b, int64_t m,
                      int64_t n, int64_t k, int threads) {
  const auto operands = [&](int64_t) { return std::pair(a, b); };
  gemm(Product<T>{.m = m,
                  .n = n,
                  .k = k,
                  .batch = 1,
                  .operands = operands,
                  .result = c.data,
                  .subtracts = true,
                  .pitch = c.pitch},
       threads);
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

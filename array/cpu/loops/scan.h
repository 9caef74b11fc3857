#pragma once

#include <cstdint>

// The inner loops of a long running sum of float or double, which is taken in pieces.
namespace weft::detail::cpu {

// It decides the bits.
inline constexpr int64_t kPiece = 32;

// Adding it does not even change the sign of a zero.
template <class T>
inline constexpr T kNothing = -T{0};

// Writes the running sums of each piece by itself, and the last of them to `totals`. It prefetches
// what follows `sums`.
template <class T>
void sum_pieces(const T* values, int64_t count, T* sums, double* totals);

// Adds one of `earlier` to each piece, and rounds once.
template <class T>
void add_to_pieces(const double* earlier, int64_t count, T* sums);

}  // namespace weft::detail::cpu

#pragma once

#include <array>
#include <cstdint>
#include <vector>

// Each lane of a vector transforms a line of its own. So no butterfly needs a shuffle, and the bits
// of a line depend on neither its neighbours nor the width of the vectors.
namespace weft::detail::cpu {

inline constexpr int kLargestRadix = 61;
inline constexpr int kMostLines = 16;

// All that follows from the length, none of whose prime factors exceeds kLargestRadix. T is float
// or double.
template <class T>
struct FftPlan {
  explicit FftPlan(int64_t length);

  // In bytes.
  int64_t scratch() const { return length * 2 * 64; }

  int64_t length;
  std::vector<int> radices;
  std::vector<T> roots;         // The parts of exp(-2 pi i k / length).
  std::vector<int32_t> places;  // Where the butterflies leave each term.
};

// Where up to kMostLines lines of complex numbers start, and the distance from each number to the
// next, in parts.
template <class T>
struct Lines {
  std::array<T*, kMostLines> starts;
  int64_t step;
};

template <class T>
struct Transforms {
  int count;
  Lines<const T> from;
  Lines<T> to;
  bool inverse;
  T scale;
};

// `scratch` is aligned to a cache line.
template <class T>
void transform(const FftPlan<T>& plan, const Transforms<T>& lines, T* scratch);

}  // namespace weft::detail::cpu

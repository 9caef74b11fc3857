// One system at a time, halved again and again, so that nearly all of the work is in products.

#if defined(WEFT_ELIMINATION_RECURSIVE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ELIMINATION_RECURSIVE_INL_H_
#undef WEFT_ELIMINATION_RECURSIVE_INL_H_
#else
#define WEFT_ELIMINATION_RECURSIVE_INL_H_
#endif

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "hwy/highway.h"
#include "weft/array/cpu/elimination/determinant.h"
#include "weft/array/cpu/elimination/elimination.h"
#include "weft/array/cpu/elimination/rows-inl.h"
#include "weft/array/cpu/gemm/partition.h"
#include "weft/array/cpu/memory/scratch.h"
#include "weft/array/cpu/runtime/thread_pool.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

// The halving ends at so many columns, a panel.
inline constexpr int64_t kPanel = 16;

// About half of `n`: whole panels, and whole tiles of a product where there is room.
inline int64_t first_half(int64_t n) {
  const int64_t granule = n > 8 * kPanel ? 4 * kPanel : kPanel;
  return divide_up(n, 2 * granule) * granule;
}

enum class Triangle : uint8_t { kLower, kUnitLower, kUpper };

// Overwrites the n x m matrix `x` with the solution of t y = x.
template <class T>
void substitute(Triangle triangle, const Matrix<T>& t, const Rows<T>& x, int64_t n, int64_t m,
                int threads) {
  const bool downward = triangle != Triangle::kUpper;
  if (n > kPanel) {
    const int64_t half = first_half(n);
    const int64_t solved = downward ? half : n - half;
    const int64_t first = downward ? 0 : half;
    const int64_t second = half - first;
    substitute(triangle, t.from(first, first), x.from(first, 0), solved, m, threads);
    subtract_product(x.from(second, 0), t.from(second, first), x.from(first, 0).matrix(),
                     n - solved, m, solved, threads);
    return substitute(triangle, t.from(second, second), x.from(second, 0), n - solved, m, threads);
  }
  for (int64_t step = 0; step < n; ++step) {
    const int64_t k = downward ? step : n - 1 - step;
    if (triangle != Triangle::kUnitLower) divide(x.at(k, 0), *t.at(k, k), m);
    for (int64_t i = downward ? k + 1 : 0; i < (downward ? n : k); ++i) {
      subtract_multiple(x.at(i, 0), *t.at(i, k), x.at(k, 0), m);
    }
  }
}

template <class T>
class Recursive {
 public:
  Recursive(const Systems<T>& systems, int threads)
      : systems_(systems),
        n_(systems.n),
        m_(systems.m),
        threads_(threads),
        // An odd number of cache lines spreads a column over the sets of the caches.
        pitch_((divide_up(n_, kPanel) | 1) * kPanel),
        memory_(1, (kPanel + (has_own_factors() ? n_ : 0)) * pitch_ * int64_t{sizeof(T)}),
        panel_{memory_.block<T>(0), pitch_} {}

  void run(int64_t index) {
    using enum Eliminate::Method;
    const auto [a, b] = systems_.operands(index);
    const Eliminate::Method method = systems_.method;
    index_ = index;
    x_ = {systems_.result(index), m_};
    copy_in_bands(b, x_, m_);
    if (method == kLower) return solve(Triangle::kLower, a);
    if (method == kUpper) return solve(Triangle::kUpper, a);

    a_ = has_own_factors() ? panel_.from(kPanel, 0) : Rows<T>{systems_.result(index), n_};
    copy_in_bands(a, a_, n_);
    if (method == kCholesky) {
      cholesky(0, n_);
      return in_bands(n_, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) std::fill(a_.at(i, i + 1), a_.at(i, n_), T{0});
      });
    }
    lu(0, n_);
    if (m_ == 0) return write_determinant(method, a_.data, a_.pitch + 1, n_, x_.data);
    solve(Triangle::kUnitLower, a_.matrix());
    if (method == kSolve) solve(Triangle::kUpper, a_.matrix());
  }

 private:
  static constexpr int64_t kBand = 4 * kPanel;
  static constexpr int64_t kWidestStrip = 8 * kBand;
  // A symmetric update takes so many columns at a time, each from the diagonal down.
  static constexpr int64_t kSymmetricStrip = 2 * kBand;

  bool has_own_factors() const {
    using enum Eliminate::Method;
    return systems_.method != kLower && systems_.method != kUpper && systems_.method != kCholesky;
  }

  void in_bands(int64_t count, FunctionRef<void(int64_t begin, int64_t end)> body) const {
    parallel_for(threads_, divide_up(count, kBand), [&](int64_t begin, int64_t end, int) {
      body(begin * kBand, std::min(end * kBand, count));
    });
  }

  void copy_in_bands(const Matrix<T>& from, const Rows<T>& to, int64_t columns) const {
    if (columns == 0) return;
    in_bands(n_, [&](int64_t begin, int64_t end) {
      copy(from.from(begin, 0), to.from(begin, 0), end - begin, columns);
    });
  }

  // Threads share the columns if there are enough, and else each product.
  void substitute_in_strips(Triangle triangle, const Matrix<T>& t, const Rows<T>& x, int64_t n,
                            int64_t m) const {
    if (m <= kBand) return substitute(triangle, t, x, n, m, threads_);
    const int64_t strips = divide_up(m, threads_ * kWidestStrip) * threads_;
    const Cuts cuts = {m, kPanel, std::min(strips, divide_up(m, 2 * kPanel))};
    parallel_for(threads_, cuts.parts, [&](int64_t begin, int64_t end, int) {
      for (int64_t strip = begin; strip < end; ++strip) {
        const int64_t j = cuts.start(strip);
        substitute(triangle, t, x.from(0, j), n, cuts.start(strip + 1) - j, 1);
      }
    });
  }

  void solve(Triangle triangle, const Matrix<T>& t) const {
    for (int64_t k = 0; k < n_ && triangle != Triangle::kUnitLower; ++k) {
      if (*t.at(k, k) == 0) systems_.fail(index_);
    }
    substitute_in_strips(triangle, t, x_, n_, m_);
  }

  // Each of these factorises columns [begin, end), from the diagonal down.

  void lu(int64_t begin, int64_t end) const {
    if (end - begin <= kPanel) return lu_of_panel(begin, end - begin);
    const int64_t middle = begin + first_half(end - begin);
    lu(begin, middle);
    const Rows<T> upper = a_.from(begin, middle);
    substitute_in_strips(Triangle::kUnitLower, a_.from(begin, begin).matrix(), upper,
                         middle - begin, end - middle);
    subtract_product(a_.from(middle, middle), a_.from(middle, begin).matrix(), upper.matrix(),
                     n_ - middle, end - middle, middle - begin, threads_);
    lu(middle, end);
  }

  void cholesky(int64_t begin, int64_t end) const {
    if (end - begin <= kPanel) return cholesky_of_panel(begin, end - begin);
    const int64_t middle = begin + first_half(end - begin);
    cholesky(begin, middle);
    for (int64_t j = middle; j < end; j += kSymmetricStrip) {
      const Matrix<T> left = a_.from(j, begin).matrix();
      subtract_product(a_.from(j, j), left, left.transposed(), n_ - j,
                       std::min(kSymmetricStrip, end - j), middle - begin, threads_);
    }
    cholesky(middle, end);
  }

  // These two work on the transpose, whose rows are long.

  void lu_of_panel(int64_t first, int64_t width) const {
    const int64_t height = n_ - first;
    copy(a_.from(first, first).matrix().transposed(), panel_, width, height);
    for (int64_t k = 0; k < width; ++k) {
      if (const int64_t row = k + find_largest(panel_.at(k, k), height - k); row != k) {
        for (int64_t j = 0; j < width; ++j) {
          *panel_.at(j, k) = std::exchange(*panel_.at(j, row), -*panel_.at(j, k));
        }
        exchange(a_, first + k, first + row, n_);
        exchange(x_, first + k, first + row, m_);
      }
      T* const factors = panel_.at(k, k + 1);
      if (const T pivot = *panel_.at(k, k); pivot != 0) divide(factors, pivot, height - k - 1);
      for (int64_t j = k + 1; j < width; ++j) {
        subtract_multiple(panel_.at(j, k + 1), *panel_.at(j, k), factors, height - k - 1);
      }
    }
    copy(panel_.matrix().transposed(), a_.from(first, first), height, width);
  }

  void cholesky_of_panel(int64_t first, int64_t width) const {
    const int64_t height = n_ - first;
    copy(a_.from(first, first).matrix().transposed(), panel_, width, height);
    for (int64_t k = 0; k < width; ++k) {
      T& pivot = *panel_.at(k, k);
      if (pivot <= 0) systems_.fail(index_);
      pivot = std::sqrt(pivot);
      divide(panel_.at(k, k + 1), pivot, height - k - 1);
      for (int64_t j = k + 1; j < width; ++j) {
        subtract_multiple(panel_.at(j, j), *panel_.at(k, j), panel_.at(k, j), height - j);
      }
    }
    copy(panel_.matrix().transposed(), a_.from(first, first), height, width);
  }

  const Systems<T>& systems_;
  int64_t n_;
  int64_t m_;
  int threads_;
  int64_t pitch_;
  Scratch memory_;
  Rows<T> panel_;

  // Of the system that is being solved.
  int64_t index_ = 0;
  Rows<T> a_ = {};
  Rows<T> x_ = {};
};

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

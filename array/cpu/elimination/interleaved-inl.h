// Small systems, one in each lane of a vector.

#if defined(WEFT_ELIMINATION_INTERLEAVED_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ELIMINATION_INTERLEAVED_INL_H_
#undef WEFT_ELIMINATION_INTERLEAVED_INL_H_
#else
#define WEFT_ELIMINATION_INTERLEAVED_INL_H_
#endif

#include <algorithm>
#include <cstdint>

#include "hwy/highway.h"
#include "weft/array/cpu/elimination/determinant.h"
#include "weft/array/cpu/elimination/elimination.h"
#include "weft/array/cpu/gemm/pack-inl.h"
#include "weft/array/cpu/memory/scratch.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

// It holds the matrix [a b], of which each element is a vector. Products are rounded before they
// are subtracted, so that a row which is a multiple of another tends to cancel exactly.
template <class T>
class Interleaved {
 public:
  static constexpr int64_t kLongestSide = 16;

  explicit Interleaved(const Systems<T>& systems)
      : systems_(systems),
        n_(systems.n),
        width_(systems.n + systems.m),
        memory_(1, n_ * width_ * kLanes<T> * int64_t{sizeof(T)}),
        elements_(memory_.block<T>(0)) {}

  // Takes the systems from `first` on that fit in a vector.
  void run(int64_t first) const {
    using enum Eliminate::Method;
    const int64_t count = std::min(kLanes<T>, systems_.count - first);
    read(first, count);
    switch (systems_.method) {
      case kSolve:
        triangulate();
        report(substitute(/*downward=*/false), first);
        return write(n_, width_, first, count);
      case kLower:
      case kUpper:
        report(substitute(systems_.method == kLower), first);
        return write(n_, width_, first, count);
      case kForward:
        triangulate();
        return write(n_, width_, first, count);
      case kCholesky:
        report(cholesky(), first);
        return write(0, n_, first, count);
      case kDeterminant:
      case kLogDeterminant:
        triangulate();
        for (int64_t lane = 0; lane < count; ++lane) {
          write_determinant(systems_.method, elements_ + lane, (width_ + 1) * kLanes<T>, n_,
                            systems_.result(first + lane));
        }
    }
  }

 private:
  using Vector = hn::Vec<Tag<T>>;
  using Mask = hn::Mask<Tag<T>>;
  static constexpr Tag<T> kTag = {};

  T* at(int64_t i, int64_t j) const { return elements_ + (i * width_ + j) * kLanes<T>; }
  Vector get(int64_t i, int64_t j) const { return hn::Load(kTag, at(i, j)); }
  void set(int64_t i, int64_t j, Vector x) const { hn::Store(x, kTag, at(i, j)); }

  // Spare lanes repeat the first.
  void read(int64_t first, int64_t count) const {
    const auto [a, b] = systems_.operands(first);
    const T* of_a[kLanes<T>] = {a.data};
    const T* of_b[kLanes<T>] = {b.data};
    for (int64_t lane = 1; lane < count; ++lane) {
      const auto operands = systems_.operands(first + lane);
      of_a[lane] = operands.first.data;
      of_b[lane] = operands.second.data;
    }
    for (int64_t i = 0; i < n_; ++i) {
      const int64_t end = systems_.method == Eliminate::Method::kCholesky ? i + 1 : width_;
      for (int64_t j = 0; j < end; ++j) {
        const T* const* const from = j < n_ ? of_a : of_b;
        const int64_t place = j < n_ ? a.at(i, j) - a.data : b.at(i, j - n_) - b.data;
        T* const to = at(i, j);
        if (count == kLanes<T>) {
          for (int64_t lane = 0; lane < kLanes<T>; ++lane) to[lane] = from[lane][place];
        } else {
          set(i, j, hn::Set(kTag, from[0][place]));
          HWY_UNROLL(1)
          for (int64_t lane = 1; lane < count; ++lane) to[lane] = from[lane][place];
        }
      }
    }
  }

  // Columns [begin, end) are the result.
  void write(int64_t begin, int64_t end, int64_t first, int64_t count) const {
    const int64_t stride = systems_.result_size;
    T* to = systems_.result(first);
    for (int64_t i = 0; i < n_; ++i) {
      for (int64_t j = begin; j < end; ++j, ++to) {
        const T* const from = at(i, j);
        if (count == kLanes<T>) {
          for (int64_t lane = 0; lane < kLanes<T>; ++lane) to[lane * stride] = from[lane];
        } else {
          HWY_UNROLL(1)
          for (int64_t lane = 0; lane < count; ++lane) to[lane * stride] = from[lane];
        }
      }
    }
  }

  void report(Mask failed, int64_t first) const {
    if (const intptr_t lane = hn::FindFirstTrue(kTag, failed); lane >= 0) {
      systems_.fail(first + lane);
    }
  }

  // Row `i` less `factor` times row `k`, from column `begin` on.
  void subtract_row(int64_t i, Vector factor, int64_t k, int64_t begin) const {
    for (int64_t j = begin; j < width_; ++j) {
      set(i, j, hn::Sub(get(i, j), hn::Mul(factor, get(k, j))));
    }
  }

  void raise_pivot(int64_t k) const {
    for (int64_t i = k + 1; i < n_; ++i) {
      const Mask is_larger = hn::Gt(hn::Abs(get(i, k)), hn::Abs(get(k, k)));
      if (hn::AllFalse(kTag, is_larger)) continue;
      for (int64_t j = k; j < width_; ++j) {
        const Vector upper = get(k, j);
        const Vector lower = get(i, j);
        set(k, j, hn::IfThenElse(is_larger, lower, upper));
        set(i, j, hn::IfThenElse(is_larger, hn::Neg(upper), lower));
      }
    }
  }

  void triangulate() const {
    for (int64_t k = 0; k + 1 < n_; ++k) {
      raise_pivot(k);
      const Mask is_zero = hn::Eq(get(k, k), hn::Zero(kTag));
      const Vector pivot = hn::IfThenElse(is_zero, hn::Set(kTag, 1), get(k, k));
      for (int64_t i = k + 1; i < n_; ++i) subtract_row(i, hn::Div(get(i, k), pivot), k, k + 1);
    }
  }

  // These two return the lanes that failed.

  Mask substitute(bool downward) const {
    Mask is_singular = hn::MaskFalse(kTag);
    for (int64_t step = 0; step < n_; ++step) {
      const int64_t i = downward ? step : n_ - 1 - step;
      const int64_t solved = downward ? 0 : i + 1;
      for (int64_t k = solved; k < solved + step; ++k) subtract_row(i, get(i, k), k, n_);
      const Vector pivot = get(i, i);
      is_singular = hn::Or(is_singular, hn::Eq(pivot, hn::Zero(kTag)));
      for (int64_t j = n_; j < width_; ++j) set(i, j, hn::Div(get(i, j), pivot));
    }
    return is_singular;
  }

  Mask cholesky() const {
    Mask is_indefinite = hn::MaskFalse(kTag);
    for (int64_t j = 0; j < n_; ++j) {
      for (int64_t i = j; i < n_; ++i) {
        Vector rest = get(i, j);
        for (int64_t k = 0; k < j; ++k) rest = hn::Sub(rest, hn::Mul(get(i, k), get(j, k)));
        if (i == j) is_indefinite = hn::Or(is_indefinite, hn::Le(rest, hn::Zero(kTag)));
        set(j, i, hn::Zero(kTag));
        set(i, j, i == j ? hn::Sqrt(rest) : hn::Div(rest, get(j, j)));
      }
    }
    return is_indefinite;
  }

  const Systems<T>& systems_;
  int64_t n_;
  int64_t width_;
  Scratch memory_;
  T* elements_;
};

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

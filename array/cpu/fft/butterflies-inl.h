// Decimation in frequency, in place. A row is one number of each line: a vector of real parts, and
// one of imaginary parts.

#if defined(WEFT_FFT_BUTTERFLIES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FFT_BUTTERFLIES_INL_H_
#undef WEFT_FFT_BUTTERFLIES_INL_H_
#else
#define WEFT_FFT_BUTTERFLIES_INL_H_
#endif

#include <cstdint>
#include <numbers>

#include "hwy/highway.h"
#include "weft/array/cpu/fft/fft.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
class Butterflies {
 public:
  using T = hn::TFromD<D>;
  static constexpr int64_t kRow = 2 * HWY_MAX_LANES_D(D);

  explicit Butterflies(const FftPlan<T>& plan) : plan_(plan) {}

  // Goes depth first until a block fits L1, and then takes each stage across that block.
  void run(T* rows, int64_t length, size_t stage) const {
    constexpr int64_t kRowsInCache = (24 << 10) / sizeof(T) / kRow;
    if (length > kRowsInCache) {
      const int64_t part = length / plan_.radices[stage];
      run_stage(plan_.radices[stage], rows, length, 1);
      for (int64_t row = 0; row < length; row += part) run(rows + row * kRow, part, stage + 1);
      return;
    }
    for (int64_t blocks = 1; stage < plan_.radices.size(); blocks *= plan_.radices[stage++]) {
      run_stage(plan_.radices[stage], rows, length / blocks, blocks);
    }
  }

 private:
  using V = hn::Vec<D>;
  struct Complex {
    V re;
    V im;
  };

  static HWY_INLINE Complex add(Complex a, Complex b) {
    return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
  }
  static HWY_INLINE Complex subtract(Complex a, Complex b) {
    return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
  }
  // a + i b, and a - i b.
  static HWY_INLINE Complex add_turned(Complex a, Complex b) {
    return {hn::Sub(a.re, b.im), hn::Add(a.im, b.re)};
  }
  static HWY_INLINE Complex subtract_turned(Complex a, Complex b) {
    return {hn::Add(a.re, b.im), hn::Sub(a.im, b.re)};
  }
  // factor * a + b.
  static HWY_INLINE Complex multiply_add(T factor, Complex a, Complex b) {
    const V each = hn::Set(D(), factor);
    return {hn::MulAdd(each, a.re, b.re), hn::MulAdd(each, a.im, b.im)};
  }
  static HWY_INLINE Complex multiply(Complex a, const T* root) {
    const V re = hn::Set(D(), root[0]);
    const V im = hn::Set(D(), root[1]);
    return {hn::NegMulAdd(a.im, im, hn::Mul(a.re, re)), hn::MulAdd(a.im, re, hn::Mul(a.re, im))};
  }

  static HWY_INLINE void of_four(Complex& a, Complex& b, Complex& c, Complex& d) {
    const Complex even_sum = add(a, c);
    const Complex even_gap = subtract(a, c);
    const Complex odd_sum = add(b, d);
    const Complex odd_gap = subtract(b, d);
    a = add(even_sum, odd_sum);
    b = subtract_turned(even_gap, odd_gap);
    c = subtract(even_sum, odd_sum);
    d = add_turned(even_gap, odd_gap);
  }

  static HWY_INLINE void of_eight(Complex* x) {
    constexpr T kHalfRoot = std::numbers::sqrt2_v<T> / 2;
    Complex even[] = {x[0], x[2], x[4], x[6]};
    Complex odd[] = {x[1], x[3], x[5], x[7]};
    of_four(even[0], even[1], even[2], even[3]);
    of_four(odd[0], odd[1], odd[2], odd[3]);
    const Complex eighth = subtract_turned(odd[1], odd[1]);
    const Complex three_eighths = add_turned(odd[3], odd[3]);
    x[0] = add(even[0], odd[0]);
    x[4] = subtract(even[0], odd[0]);
    x[1] = multiply_add(kHalfRoot, eighth, even[1]);
    x[5] = multiply_add(-kHalfRoot, eighth, even[1]);
    x[2] = subtract_turned(even[2], odd[2]);
    x[6] = add_turned(even[2], odd[2]);
    x[3] = multiply_add(-kHalfRoot, three_eighths, even[3]);
    x[7] = multiply_add(kHalfRoot, three_eighths, even[3]);
  }

  // Numbers at opposite angles share their cosines and sines.
  template <int kMost>
  HWY_INLINE void of_odd(Complex* x, int radix) const {
    const T* const roots = plan_.roots.data();
    const int64_t step = 2 * plan_.length / radix;
    const int half = radix / 2;
    Complex sums[kMost / 2 + 1];
    Complex gaps[kMost / 2 + 1];
    const Complex first = x[0];
    for (int k = 1; k <= half; ++k) {
      sums[k] = add(x[k], x[radix - k]);
      gaps[k] = subtract(x[k], x[radix - k]);
      x[0] = add(x[0], sums[k]);
    }
    for (int term = 1; term <= half; ++term) {
      Complex cosines = first;
      Complex sines = {hn::Zero(D()), hn::Zero(D())};
      for (int k = 1, angle = term; k <= half; ++k) {
        cosines = multiply_add(roots[angle * step], sums[k], cosines);
        sines = multiply_add(roots[angle * step + 1], gaps[k], sines);
        angle += angle + term < radix ? term : term - radix;
      }
      x[term] = add_turned(cosines, sines);
      x[radix - term] = subtract_turned(cosines, sines);
    }
  }

  // Turns each block of `length` rows into `radix` shorter ones. With a kRadix of zero, that may be
  // any odd number.
  template <int kRadix>
  HWY_NOINLINE void run_stage(int given, T* HWY_RESTRICT rows, int64_t length,
                              int64_t blocks) const {
    constexpr int kMost = kRadix > 0 ? kRadix : kLargestRadix;
    const int radix = kRadix > 0 ? kRadix : given;
    const int64_t part = length / radix;
    const T* const roots = plan_.roots.data();
    const int64_t root_step = 2 * plan_.length / length;
    for (int64_t block = 0; block < blocks; ++block, rows += length * kRow) {
      for (int64_t j = 0; j < part; ++j) {
        const auto row = [&](int k) { return rows + (j + k * part) * kRow; };
        Complex x[kMost];
        for (int k = 0; k < radix; ++k)
          x[k] = {hn::Load(D(), row(k)), hn::Load(D(), row(k) + kRow / 2)};
        if constexpr (kRadix == 2) {
          const Complex sum = add(x[0], x[1]);
          x[1] = subtract(x[0], x[1]);
          x[0] = sum;
        } else if constexpr (kRadix == 4) {
          of_four(x[0], x[1], x[2], x[3]);
        } else if constexpr (kRadix == 8) {
          of_eight(x);
        } else {
          of_odd<kMost>(x, radix);
        }
        if (j > 0) {
          for (int k = 1; k < radix; ++k) x[k] = multiply(x[k], roots + j * k * root_step);
        }
        for (int k = 0; k < radix; ++k) {
          hn::Store(x[k].re, D(), row(k));
          hn::Store(x[k].im, D(), row(k) + kRow / 2);
        }
      }
    }
  }

  void run_stage(int radix, T* rows, int64_t length, int64_t blocks) const {
    switch (radix) {
      case 2:
        return run_stage<2>(radix, rows, length, blocks);
      case 3:
        return run_stage<3>(radix, rows, length, blocks);
      case 4:
        return run_stage<4>(radix, rows, length, blocks);
      case 5:
        return run_stage<5>(radix, rows, length, blocks);
      case 8:
        return run_stage<8>(radix, rows, length, blocks);
      default:
        return run_stage<0>(radix, rows, length, blocks);
    }
  }

  const FftPlan<T>& plan_;
};

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

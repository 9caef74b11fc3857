// Moves numbers between lines in memory and the rows that the butterflies work on.

#if defined(WEFT_FFT_LINES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FFT_LINES_INL_H_
#undef WEFT_FFT_LINES_INL_H_
#else
#define WEFT_FFT_LINES_INL_H_
#endif

#include <algorithm>
#include <cstdint>

#include "hwy/highway.h"
#include "weft/array/cpu/fft/fft.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// For lines `first` and on, as many as there are lanes. An inverse transform is a forward one with
// the two parts exchanged.
template <class D>
class LineMover {
 public:
  using T = hn::TFromD<D>;
  static constexpr int kLanes = HWY_MAX_LANES_D(D);

  LineMover(const FftPlan<T>& plan, const Transforms<T>& all, int first)
      : plan_(plan),
        count_(std::min(all.count - first, kLanes)),
        from_(own_part(all.from, first)),
        to_(own_part(all.to, first)),
        re_(all.inverse ? kLanes : 0),
        im_(kLanes - re_),
        scale_(all.scale) {}

  void load(T* HWY_RESTRICT rows) const {
    const int64_t length = plan_.length;
    int64_t j = 0;
    if (are_adjacent(from_)) {
      for (; j < length; ++j) {
        V re;
        V im;
        hn::LoadInterleaved2(D(), from_.starts[0] + j * from_.step, re, im);
        hn::Store(re, D(), rows + j * kRow + re_);
        hn::Store(im, D(), rows + j * kRow + im_);
      }
    }
    for (; from_.step == 2 && j + kSide / 2 <= length; j += kSide / 2) {
      V square[kSide];
      for (int i = 0; i < kSide; ++i) square[i] = load_blocks(D(), &from_.starts[i], 2 * j);
      transpose(square);
      for (int i = 0; i < kSide; ++i) {
        hn::Store(square[i], D(), rows + (j + i / 2) * kRow + (i % 2 == 0 ? re_ : im_));
      }
    }
    for (; j < length; ++j) {
      const T* const last = from_.starts[kLanes - 1] + j * from_.step;
      hn::Store(hn::Set(D(), last[0]), D(), rows + j * kRow + re_);
      hn::Store(hn::Set(D(), last[1]), D(), rows + j * kRow + im_);
      for (int lane = 0; lane < count_ - 1; ++lane) {
        rows[j * kRow + re_ + lane] = from_.starts[lane][j * from_.step];
        rows[j * kRow + im_ + lane] = from_.starts[lane][j * from_.step + 1];
      }
    }
  }

  void store(const T* HWY_RESTRICT rows) const {
    const int64_t length = plan_.length;
    const int32_t* const places = plan_.places.data();
    const V scale = hn::Set(D(), scale_);
    const auto parts = [&](int64_t k, int offset) HWY_ATTR {
      return hn::Mul(hn::Load(D(), rows + places[k] * kRow + offset), scale);
    };
    int64_t k = 0;
    if (are_adjacent(to_)) {
      for (; k < length; ++k) {
        hn::StoreInterleaved2(parts(k, re_), parts(k, im_), D(), to_.starts[0] + k * to_.step);
      }
    }
    for (; to_.step == 2 && k + kSide / 2 <= length; k += kSide / 2) {
      V square[kSide];
      for (int i = 0; i < kSide; ++i) square[i] = parts(k + i / 2, i % 2 == 0 ? re_ : im_);
      transpose(square);
      for (int i = 0; i < kSide; ++i) store_blocks(square[i], D(), &to_.starts[i], 2 * k);
    }
    for (; k < length; ++k) {
      for (int lane = 0; lane < count_; ++lane) {
        to_.starts[lane][k * to_.step] = rows[places[k] * kRow + re_ + lane] * scale_;
        to_.starts[lane][k * to_.step + 1] = rows[places[k] * kRow + im_ + lane] * scale_;
      }
    }
  }

 private:
  using V = hn::Vec<D>;
  static constexpr int64_t kRow = 2 * kLanes;
  // Shuffles are cheap within 128 bits, so lines are transposed in squares of this side.
  static constexpr int kSide = 16 / sizeof(T);

  // Spare lanes repeat the last line.
  template <class Part>
  Lines<Part> own_part(const Lines<Part>& all, int first) const {
    Lines<Part> own = {{}, all.step};
    for (int i = 0; i < kLanes; ++i) own.starts[i] = all.starts[first + std::min(i, count_ - 1)];
    return own;
  }

  template <class Part>
  static bool are_adjacent(const Lines<Part>& lines) {
    for (int i = 1; i < kLanes; ++i) {
      if (lines.starts[i] - lines.starts[0] != 2 * i) return false;
    }
    return true;
  }

  // Each block of 128 bits belongs to every kSide-th line.
  template <class Tag>
  static HWY_INLINE hn::Vec<Tag> load_blocks(Tag d, const T* const* starts, int64_t offset) {
    if constexpr (HWY_MAX_LANES_D(Tag) == kSide) {
      return hn::LoadU(d, *starts + offset);
    } else {
      const hn::Half<Tag> half;
      return hn::Combine(d, load_blocks(half, starts + HWY_MAX_LANES_D(Tag) / 2, offset),
                         load_blocks(half, starts, offset));
    }
  }

  template <class Tag>
  static HWY_INLINE void store_blocks(hn::Vec<Tag> v, Tag d, T* const* starts, int64_t offset) {
    if constexpr (HWY_MAX_LANES_D(Tag) == kSide) {
      hn::StoreU(v, d, *starts + offset);
    } else {
      const hn::Half<Tag> half;
      store_blocks(hn::LowerHalf(half, v), half, starts, offset);
      store_blocks(hn::UpperHalf(half, v), half, starts + HWY_MAX_LANES_D(Tag) / 2, offset);
    }
  }

  // Within each block, by rounds of perfect shuffles.
  static HWY_INLINE void transpose(V (&square)[kSide]) {
    for (int round = 1; round < kSide; round *= 2) {
      V next[kSide];
      for (int i = 0; i < kSide / 2; ++i) {
        next[2 * i] = hn::InterleaveLower(D(), square[i], square[i + kSide / 2]);
        next[2 * i + 1] = hn::InterleaveUpper(D(), square[i], square[i + kSide / 2]);
      }
      for (int i = 0; i < kSide; ++i) square[i] = next[i];
    }
  }

  const FftPlan<T>& plan_;
  int count_;
  Lines<const T> from_;
  Lines<T> to_;
  int re_;  // Where in a row those parts are.
  int im_;
  T scale_;
};

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Moves numbers between lines in memory and the rows that the butterflies work on.

#if defined(WEFT_FFT_LINES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FFT_LINES_INL_H_
#undef WEFT_FFT_LINES_INL_H_
#else
#define WEFT_FFT_LINES_INL_H_
#endif

#include <algorithm>
#include <cstdint>

#include "hwy/cache_control.h"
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
        prefetch_row(from_, j);
        V re;
        V im;
        hn::LoadInterleaved2(D(), from_.starts[0] + j * from_.step, re, im);
        hn::Store(re, D(), rows + j * kRow + re_);
        hn::Store(im, D(), rows + j * kRow + im_);
      }
    }
    for (; from_.step == 2 && j + kStaged <= length; j += kStaged) {
      HWY_ALIGN T staged[kLanes][2 * kStaged];
      for (int lane = 0; lane < kLanes; ++lane) {
        hwy::Prefetch(from_.starts[lane] + 2 * std::min(j + kAhead, length - 1));
        hwy::CopyBytes<sizeof staged[0]>(from_.starts[lane] + 2 * j, staged[lane]);
      }
      for (int part = 0; part < 2 * kStaged; part += kSide) {
        V square[kSide];
        for (int i = 0; i < kSide; ++i) square[i] = load_blocks(D(), &staged[i][part]);
        transpose(square);
        for (int i = 0; i < kSide; ++i) {
          hn::Store(square[i], D(), rows + (j + (part + i) / 2) * kRow + (i % 2 == 0 ? re_ : im_));
        }
      }
    }
    for (; j < length; ++j) {
      hn::Store(hn::Zero(D()), D(), rows + j * kRow);
      hn::Store(hn::Zero(D()), D(), rows + j * kRow + kLanes);
      for (int lane = 0; lane < count_; ++lane) {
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
        prefetch_row(to_, k);
        hn::StoreInterleaved2(parts(k, re_), parts(k, im_), D(), to_.starts[0] + k * to_.step);
      }
    }
    for (; to_.step == 2 && k + kStaged <= length; k += kStaged) {
      HWY_ALIGN T staged[kLanes][2 * kStaged];
      for (int part = 0; part < 2 * kStaged; part += kSide) {
        V square[kSide];
        for (int i = 0; i < kSide; ++i)
          square[i] = parts(k + (part + i) / 2, i % 2 == 0 ? re_ : im_);
        transpose(square);
        for (int i = 0; i < kSide; ++i) store_blocks(square[i], D(), &staged[i][part]);
      }
      for (int lane = 0; lane < count_; ++lane) {
        hwy::Prefetch(to_.starts[lane] + 2 * std::min(k + kAhead, length - 1));
        hwy::CopyBytes<sizeof staged[0]>(staged[lane], to_.starts[lane] + 2 * k);
      }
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

  // Lines often share the sets of a cache, so they are moved a whole cache line at a time.
  static constexpr int kStaged = 32 / sizeof(T);
  static constexpr int kAhead = 2 * kStaged;

  template <class Part>
  void prefetch_row(const Lines<Part>& lines, int64_t row) const {
    const Part* const later =
        lines.starts[0] + std::min(row + kAhead, plan_.length - 1) * lines.step;
    for (int part = 0; part < kRow; part += 2 * kStaged) hwy::Prefetch(later + part);
  }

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

  // Each block of 128 bits belongs to every kSide-th staged line.
  template <class Tag>
  static HWY_INLINE hn::Vec<Tag> load_blocks(Tag d, const T* from) {
    if constexpr (HWY_MAX_LANES_D(Tag) == kSide) {
      return hn::Load(d, from);
    } else {
      const hn::Half<Tag> half;
      return hn::Combine(d, load_blocks(half, from + HWY_MAX_LANES_D(Tag) * kStaged),
                         load_blocks(half, from));
    }
  }

  template <class Tag>
  static HWY_INLINE void store_blocks(hn::Vec<Tag> v, Tag d, T* to) {
    if constexpr (HWY_MAX_LANES_D(Tag) == kSide) {
      hn::Store(v, d, to);
    } else {
      const hn::Half<Tag> half;
      store_blocks(hn::LowerHalf(half, v), half, to);
      store_blocks(hn::UpperHalf(half, v), half, to + HWY_MAX_LANES_D(Tag) * kStaged);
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

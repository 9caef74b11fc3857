// The inner loops that only move elements.

#include <cstring>

#include "hwy/cache_control.h"
#include "weft/array/cpu/loops/loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/move.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"
#include "weft/array/cpu/loops/shuffle-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

// Writes `count` elements; `source(d, i)` gives the vector from element `i` on. A row that does not
// fill its last vector overlaps the one before, and a row shorter than a vector takes narrower
// ones.
template <class D, class T, class Source>
HWY_INLINE void write_row(D d, T* row, int64_t count, const Source& source) {
  constexpr int64_t kLanes = hn::MaxLanes(D());
  if constexpr (kLanes > 1) {
    if (count < kLanes) return write_row(hn::Half<D>(), row, count, source);
  }
  for (int64_t i = 0; i < count - kLanes; i += kLanes) hn::StoreU(source(d, i), d, row + i);
  hn::StoreU(source(d, count - kLanes), d, row + count - kLanes);
}

template <class T>
struct Forward {
  template <class D>
  HWY_INLINE hn::Vec<D> operator()(D d, int64_t i) const {
    return hn::LoadU(d, first + i);
  }
  const T* first;
};

template <class T>
struct Backward {
  template <class D>
  HWY_INLINE hn::Vec<D> operator()(D d, int64_t i) const {
    return hn::Reverse(d, hn::LoadU(d, first - i - (hn::MaxLanes(d) - 1)));
  }
  const T* first;
};

template <class T>
struct Repeated {
  template <class D>
  HWY_INLINE hn::Vec<D> operator()(D d, int64_t) const {
    return hn::Set(d, *first);
  }
  const T* first;
};

template <template <class> class Source, class T>
void copy_rows(const Patch& patch, const T* from, int64_t from_stride, T* to, int64_t to_stride) {
  const int64_t columns = patch.columns;
  for (int64_t row = patch.rows; row > 0; --row, from += from_stride, to += to_stride) {
    write_row(hn::ScalableTag<T>(), to, columns, Source<T>{from});
  }
}

// For a patch whose columns are contiguous, in the largest squares that fit, down to 16 bytes. Each
// column is read to its end before the next, because columns a power of two apart evict each other.
template <class T, class D = hn::CappedTag<T, 16>>
void pack_transposing(const Patch patch, const T* from, T* to) {
  constexpr int64_t kSide = hn::MaxLanes(D());
  if constexpr (kSide * sizeof(T) > 16) {
    if (std::min(patch.rows, patch.columns) < kSide)
      return pack_transposing<T, hn::Half<D>>(patch, from, to);
  }
  for (int64_t j = 0; j < patch.columns; j += kSide) {
    const int64_t column = std::min(j, patch.columns - kSide);
    for (int64_t i = 0; i < patch.rows; i += kSide) {
      const int64_t row = std::min(i, patch.rows - kSide);
      hn::Vec<D> square[kSide];
      for (int64_t k = 0; k < kSide; ++k) {
        square[k] = hn::LoadU(D(), from + (column + k) * patch.column_stride + row);
      }
      transpose<D>(square);
      for (int64_t k = 0; k < kSide; ++k) {
        hn::StoreU(square[k], D(), to + (row + k) * patch.columns + column);
      }
    }
  }
}

// Calls `move(dense index, strided index)` for each element, along the longer side.
template <class Move>
HWY_INLINE void for_each_element(const Patch patch, const Move& move) {
  if (patch.columns >= patch.rows) {
    for (int64_t i = 0; i < patch.rows; ++i) {
      for (int64_t j = 0; j < patch.columns; ++j) {
        move(i * patch.columns + j, i * patch.row_stride + j * patch.column_stride);
      }
    }
  } else {
    for (int64_t j = 0; j < patch.columns; ++j) {
      for (int64_t i = 0; i < patch.rows; ++i) {
        move(i * patch.columns + j, i * patch.row_stride + j * patch.column_stride);
      }
    }
  }
}

// For a channel of interleaved data. Knowing the stride, the compiler loads whole vectors and
// shuffles them.
template <int64_t kStride, class T>
void pack_every(const Patch patch, const T* HWY_RESTRICT from, T* HWY_RESTRICT to) {
  for (int64_t row = 0; row < patch.rows; ++row, from += patch.row_stride, to += patch.columns) {
    for (int64_t i = 0; i < patch.columns; ++i) to[i] = from[i * kStride];
  }
}

// For one part of flipped complex numbers. The compiler vectorises no backward loop with gaps.
template <class T>
void pack_pairs_backward(const Patch patch, const T* from, T* to) {
  pack_every<2>(patch, from - 2 * (patch.columns - 1), to);
  for (int64_t row = 0; row < patch.rows; ++row, to += patch.columns) {
    std::reverse(to, to + patch.columns);
  }
}

template <class T>
void pack(const Patch& patch, const void* strided, void* dense) {
  const T* HWY_RESTRICT from = static_cast<const T*>(strided);
  T* HWY_RESTRICT to = static_cast<T*>(dense);
  switch (patch.column_stride) {
    case 1:
      return copy_rows<Forward>(patch, from, patch.row_stride, to, patch.columns);
    case 0:
      return copy_rows<Repeated>(patch, from, patch.row_stride, to, patch.columns);
    case -1:
      return copy_rows<Backward>(patch, from, patch.row_stride, to, patch.columns);
    default:
      if (patch.row_stride == 1 && std::min(patch.rows, patch.columns) >= int64_t{16 / sizeof(T)}) {
        return pack_transposing(patch, from, to);
      }
      if (patch.columns >= patch.rows) {
        if (patch.column_stride == 2) return pack_every<2>(patch, from, to);
        if (patch.column_stride == 3) return pack_every<3>(patch, from, to);
        if (patch.column_stride == 4) return pack_every<4>(patch, from, to);
        if (patch.column_stride == -2) return pack_pairs_backward(patch, from, to);
      }
      for_each_element(patch, [=](int64_t i, int64_t place) { to[i] = from[place]; });
  }
}

template <class T>
void unpack(const Patch& patch, const void* dense, void* strided) {
  const T* HWY_RESTRICT from = static_cast<const T*>(dense);
  T* HWY_RESTRICT to = static_cast<T*>(strided);
  if (patch.column_stride == 1) {
    return copy_rows<Forward>(patch, from, patch.columns, to, patch.row_stride);
  }
  for_each_element(patch, [=](int64_t i, int64_t place) { to[place] = from[i]; });
}

struct Counting {
  template <class D>
  HWY_INLINE hn::Vec<D> operator()(D d, int64_t i) const {
    return hn::Add(hn::Set(d, first + i * step), hn::Mul(hn::Iota(d, 0), hn::Set(d, step)));
  }
  int64_t first;
  int64_t step;
};

void count_places(const Patch& patch, int64_t first, int64_t* dense) {
  const auto [rows, columns, row_stride, column_stride] = patch;
  for (int64_t row = 0; row < rows; ++row) {
    write_row(hn::ScalableTag<int64_t>(), dense + row * columns, columns,
              Counting{first + row * row_stride, column_stride});
  }
}

void scale_indices(const int64_t* indices, int64_t count, int64_t extent, int64_t stride, bool adds,
                   int64_t* HWY_RESTRICT places) {
  for (int64_t i = 0; i < count; ++i) {
    places[i] = (adds ? places[i] : 0) + (indices[i] + (indices[i] < 0 ? extent : 0)) * stride;
  }
}

// Stores every value and advances past the kept ones, so a random mask mispredicts nothing.
template <class T>
void compress(const void* values, const uint8_t* mask, int64_t count, void* kept) {
  const T* from = static_cast<const T*>(values);
  T* to = static_cast<T*>(kept);
  int64_t i = 0;
  if constexpr (sizeof(T) >= 4) {
    const hn::CappedTag<T, kLongestVector / sizeof(T)> d;
    for (const int64_t lanes = hn::Lanes(d); i + lanes <= count; i += lanes) {
      const auto flags = hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, decltype(d)>(), mask + i));
      const auto keeps = hn::Ne(flags, hn::Zero(d));
      hn::StoreU(hn::Compress(hn::LoadU(d, from + i), keeps), d, to);
      to += hn::CountTrue(d, keeps);
    }
  }
  for (; i < count; to += mask[i++]) *to = from[i];
}

CompressLoop compress_loop(int64_t itemsize) {
  return with_word_type(itemsize, []<class T>() -> CompressLoop { return &compress<T>; });
}

PackLoop pack_loop(int64_t itemsize) {
  return with_word_type(itemsize, []<class T>() -> PackLoop { return &pack<T>; });
}

UnpackLoop unpack_loop(int64_t itemsize) {
  return with_word_type(itemsize, []<class T>() -> UnpackLoop { return &unpack<T>; });
}

// Only whole cache lines are streamed: a partial one would have to be read after all.
void stream_bytes(uint8_t* to, const uint8_t* from, int64_t bytes) {
  const hn::CappedTag<uint8_t, kCacheLine> d;
  const int64_t head = std::min(bytes, bytes_to_next_line(to));
  const int64_t end = bytes - (bytes - head) % kCacheLine;
  if (head > 0) std::memcpy(to, from, head);
  for (int64_t line = head; line < end; line += kCacheLine) {
    for (int64_t i = 0; i < kCacheLine; i += hn::Lanes(d)) {
      hn::Stream(hn::LoadU(d, from + line + i), d, to + line + i);
    }
  }
  if (end < bytes) std::memcpy(to + end, from + end, bytes - end);
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(compress_loop);
HWY_EXPORT(count_places);
HWY_EXPORT(pack_loop);
HWY_EXPORT(scale_indices);
HWY_EXPORT(unpack_loop);
HWY_EXPORT(stream_bytes);

PackLoop find_pack_loop(int64_t itemsize) { return HWY_DYNAMIC_DISPATCH(pack_loop)(itemsize); }

UnpackLoop find_unpack_loop(int64_t itemsize) {
  return HWY_DYNAMIC_DISPATCH(unpack_loop)(itemsize);
}

void place_indices(const int64_t* indices, int64_t count, int64_t extent, int64_t stride, bool adds,
                   int64_t* places) {
  HWY_DYNAMIC_DISPATCH(scale_indices)(indices, count, extent, stride, adds, places);
}

void write_places(const Patch& patch, int64_t first, int64_t* dense) {
  HWY_DYNAMIC_DISPATCH(count_places)(patch, first, dense);
}

CompressLoop find_compress_loop(int64_t itemsize) {
  return HWY_DYNAMIC_DISPATCH(compress_loop)(itemsize);
}

void stream(void* destination, const void* source, int64_t bytes) {
  HWY_DYNAMIC_DISPATCH(stream_bytes)(static_cast<uint8_t*>(destination),
                                     static_cast<const uint8_t*>(source), bytes);
}

void finish_streaming() { hwy::FlushStream(); }

}  // namespace weft::detail::cpu
#endif

#include "weft/array/cpu/loops/strips.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/strips.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// How far ahead to prefetch, in bytes.
constexpr int64_t kLead = 2048;

// Holds `kVectors` vectors in registers. A single one may be partly filled.
template <class T, int kVectors>
class Strip {
 public:
  static constexpr int64_t kLength = kVectors * hn::MaxLanes(hn::ScalableTag<T>());

  HWY_INLINE Strip(const Values* values, bool streams) : values_(values), streams_(streams) {
    for (V& vector : vectors_) vector = hn::Zero(D());
  }

  HWY_INLINE void run(std::span<const Link> links, int64_t first, int64_t count) {
    first_ = first;
    count_ = count;
    for (const Link& link : links) follow(link);
  }

 private:
  using D = hn::ScalableTag<T>;
  using V = hn::Vec<D>;
  static constexpr int64_t kLanes = hn::MaxLanes(D());

  HWY_INLINE void follow(const Link& link) {
    switch (link.kind) {
      case Link::Kind::kLoad:
        return combine(link, [](V, V b) HWY_ATTR { return b; });
      case Link::Kind::kStore:
        return store(link);
      case Link::Kind::kAdd:
        return combine(link, [](V a, V b) HWY_ATTR { return hn::Add(a, b); });
      case Link::Kind::kSubtract:
        return combine(link, [](V a, V b) HWY_ATTR { return hn::Sub(a, b); });
      case Link::Kind::kSubtractFrom:
        return combine(link, [](V a, V b) HWY_ATTR { return hn::Sub(b, a); });
      case Link::Kind::kMultiply:
        return combine(link, [](V a, V b) HWY_ATTR { return hn::Mul(a, b); });
      case Link::Kind::kDivide:
        return combine(link, [](V a, V b) HWY_ATTR { return hn::Div(a, b); });
    }
    HWY_UNREACHABLE;
  }

  // Of an operand that is not uniform.
  HWY_INLINE T* strip_of(const Link& link, bool prefetches = true) const {
    T* strip = static_cast<T*>(const_cast<void*>(values_[link.operand].data)) +
               (link.place == Link::Place::kStrip ? 0 : first_);
    // With an address of one register, an op and its load stay one instruction.
    asm("" : "+r"(strip));
    if (link.place == Link::Place::kFar && prefetches) {
      for (size_t i = 0; i < kLength * sizeof(T); i += kCacheLine) {
        __builtin_prefetch(reinterpret_cast<std::byte*>(strip) + kLead + i);
      }
    }
    return strip;
  }

  template <class Op>
  HWY_INLINE void combine(const Link& link, const Op& op) {
    if (const Values& values = values_[link.operand]; values.uniform) {
      const V operand = hn::Set(D(), *static_cast<const T*>(values.data));
      for (V& vector : vectors_) vector = op(vector, operand);
    } else if constexpr (kVectors == 1) {
      vectors_[0] = op(vectors_[0], hn::LoadN(D(), strip_of(link), count_));
    } else {
      const T* const strip = strip_of(link);
      for (int v = 0; v < kVectors; ++v) {
        vectors_[v] = op(vectors_[v], hn::LoadU(D(), strip + v * kLanes));
      }
    }
  }

  HWY_INLINE void store(const Link& link) const {
    T* const strip = strip_of(link, /*prefetches=*/!streams_);
    if constexpr (kVectors == 1) {
      hn::StoreN(vectors_[0], D(), strip, count_);
    } else if (streams_ && link.place == Link::Place::kFar && bytes_to_next_line(strip) == 0) {
      for (int v = 0; v < kVectors; ++v) hn::Stream(vectors_[v], D(), strip + v * kLanes);
    } else {
      for (int v = 0; v < kVectors; ++v) hn::StoreU(vectors_[v], D(), strip + v * kLanes);
    }
  }

  V vectors_[kVectors];
  const Values* values_;
  bool streams_;
  int64_t first_ = 0;
  int64_t count_ = 0;
};

template <class T>
void run_strips(std::span<const Link> links, const Values* values, int64_t count, bool streams) {
  using Whole = Strip<T, kStripVectors>;
  using Short = Strip<T, 1>;
  if (count < Whole::kLength) {
    Short strip(values, streams);
    for (int64_t first = 0; first < count; first += Short::kLength) {
      strip.run(links, first, std::min(count - first, Short::kLength));
    }
    return;
  }
  // Strips begin where the result has a cache line, but for the first and the last.
  const auto result = reinterpret_cast<uintptr_t>(values[links.back().operand].data);
  const int64_t skew = result % kCacheLine / sizeof(T);
  Whole strip(values, streams);
  for (int64_t first = -skew; first < count; first += Whole::kLength) {
    strip.run(links, std::clamp<int64_t>(first, 0, count - Whole::kLength), Whole::kLength);
  }
}

StripLoop strip_loop(DType dtype) {
  if constexpr (kCanPrefetch) {
    if (dtype == float32) return &run_strips<float>;
    if (dtype == float64) return &run_strips<double>;
  }
  return nullptr;
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(strip_loop);

StripLoop find_strip_loop(DType dtype) { return HWY_DYNAMIC_DISPATCH(strip_loop)(dtype); }

}  // namespace weft::detail::cpu
#endif

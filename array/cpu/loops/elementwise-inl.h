// The two shapes of an elementwise loop. Included once for each Highway target.

#if defined(WEFT_ARRAY_CPU_LOOPS_ELEMENTWISE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_ARRAY_CPU_LOOPS_ELEMENTWISE_INL_H_
#undef WEFT_ARRAY_CPU_LOOPS_ELEMENTWISE_INL_H_
#else
#define WEFT_ARRAY_CPU_LOOPS_ELEMENTWISE_INL_H_
#endif

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "hwy/highway.h"
#include "weft/array/cpu/loops/lane_type.h"
#include "weft/array/cpu/loops/loops.h"
#include "weft/array/types/element.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Walks an operand `kWidth` elements at a time. A uniform one is spread over that many once, and
// then never advances, so that a single loop serves every mix of blocks and scalars.
template <class T, size_t kWidth>
class Cursor {
 public:
  // Apart from the cursor, which can then live in registers.
  struct alignas(64) Spread {
    HWY_INLINE Spread() {}  // NOLINT(modernize-use-equals-default): leaves the lanes unset.
    T lanes[kWidth];
  };

  // `spread` lives until the end of the caller's full expression.
  HWY_INLINE explicit Cursor(const Values& values, Spread&& spread = Spread())
      : next_(static_cast<const T*>(values.data)), step_(values.uniform ? 0 : kWidth) {
    if (!values.uniform) return;
    const T value = *next_;
    for (T& lane : spread.lanes) lane = value;
    next_ = spread.lanes;
  }

  HWY_INLINE const T* advance() {
    next_ += step_;
    return next_ - step_;
  }

 private:
  const T* next_;
  size_t step_;
};

// The loop for `Op::apply(d, vectors...)`, where `d` has lanes of `T`. Bools are bytes, in a
// vector of as many lanes.
template <class Op, class T, class Out, class... In>
class VectorLoop {
 public:
  static void run(const Values* operands, void* result, int64_t count) {
    start(operands, static_cast<Out*>(result), count, std::index_sequence_for<In...>());
  }

 private:
  using D = hn::ScalableTag<T>;
  static constexpr size_t kLanes = hn::MaxLanes(D());

  template <size_t... kIndex>
  HWY_INLINE static void start(const Values* operands, Out* result, size_t count,
                               std::index_sequence<kIndex...>) {
    walk(result, count, Cursor<In, kLanes>(operands[kIndex])...);
  }

  HWY_INLINE static void walk(Out* result, size_t count, Cursor<In, kLanes>... cursors) {
    const hn::Rebind<Out, D> d_out;
    const Out* const end = result + count / kLanes * kLanes;
    for (; result != end; result += kLanes) {
      hn::StoreU(Op::apply(D(), hn::LoadU(hn::Rebind<In, D>(), cursors.advance())...), d_out,
                 result);
    }
    if (const size_t rest = count % kLanes; rest > 0) {
      hn::StoreN(Op::apply(D(), load_rest(cursors.advance(), rest)...), d_out, result, rest);
    }
  }

  // Spare lanes hold one, which is on the fast path of every function.
  template <class Lane>
  HWY_INLINE static auto load_rest(const Lane* lanes, size_t count) {
    const hn::Rebind<Lane, D> d;
    return hn::LoadNOr(hn::Set(d, 1), d, lanes, count);
  }
};

template <class Op, class T>
inline constexpr Loop kUnaryLoop = &VectorLoop<Op, T, T, T>::run;
template <class Op, class T>
inline constexpr Loop kBinaryLoop = &VectorLoop<Op, T, T, T, T>::run;

// The loop for `Op::apply(elements...)`: for ops that have no vector instruction, and for those
// that change the width of a lane, which the compiler vectorises as well as a hand could.
template <class Op, class Out, class... In>
class ElementLoop {
 public:
  static void run(const Values* operands, void* result, int64_t count) {
    start(operands, static_cast<Out*>(result), count, std::index_sequence_for<In...>());
  }

 private:
  static constexpr size_t kGroup = 64;

  template <size_t... kIndex>
  HWY_INLINE static void start(const Values* operands, Out* result, size_t count,
                               std::index_sequence<kIndex...>) {
    if ((operands[kIndex].uniform || ...)) {
      walk(result, count, Cursor<In, kGroup>(operands[kIndex])...);
    } else {
      apply_to(count, result, static_cast<const In*>(operands[kIndex].data)...);
    }
  }

  HWY_INLINE static void walk(Out* result, size_t count, Cursor<In, kGroup>... cursors) {
    for (size_t done = 0; done < count; done += kGroup) {
      apply_to(std::min(kGroup, count - done), result + done, cursors.advance()...);
    }
  }

  HWY_NOINLINE static void apply_to(size_t count, Out* HWY_RESTRICT result, const In*... operands) {
    for (size_t i = 0; i < count; ++i) result[i] = Op::apply(operands[i]...);
  }
};

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

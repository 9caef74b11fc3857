#include "weft/array/cpu/loops/checked.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/checked.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

using D = hn::ScalableTag<int32_t>;
using V = hn::Vec<D>;
constexpr size_t kLanes = hn::MaxLanes(D());

// Applies an op, of which a unary one takes `a`, and marks the lanes of `wrapped` that do: by any
// bit for a product, and else by the sign.
template <ScalarOp kOp>
HWY_INLINE V apply(V a, V b, V& wrapped) {
  V result;
  V evidence;
  if constexpr (kOp == ScalarOp::kNegative) {
    result = hn::Neg(a);
    evidence = hn::And(a, result);
  } else if constexpr (kOp == ScalarOp::kAbsolute) {
    result = hn::Abs(a);
    evidence = result;
  } else if constexpr (kOp == ScalarOp::kAdd) {
    result = hn::Add(a, b);
    evidence = hn::And(hn::Xor(a, result), hn::Xor(b, result));
  } else if constexpr (kOp == ScalarOp::kSubtract) {
    result = hn::Sub(a, b);
    evidence = hn::And(hn::Xor(a, result), hn::Xor(a, b));
  } else {
    result = hn::Mul(a, b);
    evidence = hn::Xor(hn::MulHigh(a, b), hn::BroadcastSignBit(result));
  }
  wrapped = hn::Or(wrapped, evidence);
  return result;
}

template <ScalarOp kOp>
HWY_INLINE bool walk(int32_t* result, size_t count, Cursor<int32_t, kLanes> a,
                     Cursor<int32_t, kLanes> b) {
  const D d;
  V wrapped = hn::Zero(d);
  for (const int32_t* const end = result + count / kLanes * kLanes; result != end;
       result += kLanes) {
    hn::StoreU(apply<kOp>(hn::LoadU(d, a.advance()), hn::LoadU(d, b.advance()), wrapped), d,
               result);
  }
  if (const size_t rest = count % kLanes; rest > 0) {
    const V last =
        apply<kOp>(hn::LoadN(d, a.advance(), rest), hn::LoadN(d, b.advance(), rest), wrapped);
    hn::StoreN(last, d, result, rest);
  }
  if constexpr (kOp != ScalarOp::kMultiply) wrapped = hn::BroadcastSignBit(wrapped);
  return hn::AllTrue(d, hn::Eq(wrapped, hn::Zero(d)));
}

template <ScalarOp kOp>
bool run(const Values* operands, void* result, int64_t count) {
  return walk<kOp>(static_cast<int32_t*>(result), count, Cursor<int32_t, kLanes>(operands[0]),
                   Cursor<int32_t, kLanes>(operands[info(kOp).arity - 1]));
}

CheckedLoop checked_loop(ScalarOp op) {
  using enum ScalarOp;
  switch (op) {
    case kNegative:
      return run<kNegative>;
    case kAbsolute:
      return run<kAbsolute>;
    case kAdd:
      return run<kAdd>;
    case kSubtract:
      return run<kSubtract>;
    case kMultiply:
      return run<kMultiply>;
    default:
      return nullptr;
  }
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(checked_loop);

CheckedLoop find_checked_loop(ScalarOp op) { return HWY_DYNAMIC_DISPATCH(checked_loop)(op); }

}  // namespace weft::detail::cpu
#endif

#include "weft/array/cpu/loops/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/elementary.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementary-inl.h"
#include "weft/array/cpu/loops/elementwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

#define WEFT_DEFINE(Name, function)             \
  struct Name {                                 \
    template <class D, class... V>              \
    HWY_INLINE static auto apply(D d, V... x) { \
      return math::function(d, x...);           \
    }                                           \
  };
#define WEFT_UNARY_CASE(Name, function) \
  case ScalarOp::k##Name:               \
    return kUnaryLoop<Name, T>;
#define WEFT_BINARY_CASE(Name, function) \
  case ScalarOp::k##Name:                \
    return kBinaryLoop<Name, T>;

WEFT_UNARY_FUNCTIONS(WEFT_DEFINE)
WEFT_BINARY_FUNCTIONS(WEFT_DEFINE)

template <class T>
Loop loop_on(ScalarOp op) {
  switch (op) {
    WEFT_UNARY_FUNCTIONS(WEFT_UNARY_CASE)
    WEFT_BINARY_FUNCTIONS(WEFT_BINARY_CASE)
    default:
      return nullptr;
  }
}

Loop elementary_loop(ScalarOp op, DType dtype) {
  if (dtype == float32) return loop_on<float>(op);
  return dtype == float64 ? loop_on<double>(op) : nullptr;
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(elementary_loop);

Loop find_elementary_loop(ScalarOp op, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(elementary_loop)(op, dtype);
}

}  // namespace weft::detail::cpu
#endif

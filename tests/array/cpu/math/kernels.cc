#include "weft/tests/array/cpu/math/kernels.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/array/cpu/math/kernels.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementary-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#define WEFT_DEFINE_KERNEL(name, ...)                                                 \
  template <class T>                                                                  \
  void name##_kernel(const T* a, [[maybe_unused]] const T* b, T* out, size_t count) { \
    const hn::ScalableTag<T> d;                                                       \
    for (size_t i = 0; i < count; i += hn::Lanes(d)) {                                \
      hn::StoreU(math::name(d, __VA_ARGS__), d, out + i);                             \
    }                                                                                 \
  }
#define WEFT_DEFINE_UNARY(name) WEFT_DEFINE_KERNEL(name, hn::LoadU(d, a + i))
#define WEFT_DEFINE_BINARY(name) WEFT_DEFINE_KERNEL(name, hn::LoadU(d, a + i), hn::LoadU(d, b + i))
WEFT_FOR_EACH_MATH_FUNCTION(WEFT_DEFINE_UNARY, WEFT_DEFINE_BINARY)

template <class T>
MathKernels<T> math_kernels() {
#define WEFT_KERNEL_ENTRY(name) {#name, name##_kernel<T>},
  return {WEFT_FOR_EACH_MATH_FUNCTION(WEFT_KERNEL_ENTRY, WEFT_KERNEL_ENTRY)};
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

template <class T>
std::map<std::string, MathKernels<T>> math_kernels_by_target() {
  std::map<std::string, MathKernels<T>> kernels;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    HWY_EXPORT_T(Table, math_kernels<T>);
    kernels[hwy::TargetName(target)] = HWY_DYNAMIC_DISPATCH_T(Table)();
  }
  hwy::SetSupportedTargetsForTest(0);
  return kernels;
}

template std::map<std::string, MathKernels<float>> math_kernels_by_target();
template std::map<std::string, MathKernels<double>> math_kernels_by_target();

}  // namespace weft::detail::cpu
#endif

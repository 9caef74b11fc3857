#pragma once

#include <cstddef>
#include <map>
#include <string>

// Calls UNARY or BINARY with the name of each function, which is also its name in libm.
// clang-format off
#define WEFT_FOR_EACH_MATH_FUNCTION(UNARY, BINARY)                                     \
  UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) \
  UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) BINARY(atan2)   \
  UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)           \
  UNARY(cbrt) BINARY(pow) BINARY(hypot) UNARY(erf)
// clang-format on

namespace weft::detail::cpu {

// A multiple of every target's lane count.
inline constexpr size_t kKernelStep = 16;

// out[i] = f(a[i], b[i]) for a multiple of kKernelStep elements. A unary function ignores `b`.
template <class T>
using MathKernel = void (*)(const T* a, const T* b, T* out, size_t count);

// The vector functions by name, as compiled for one Highway target.
template <class T>
using MathKernels = std::map<std::string, MathKernel<T>>;

// The kernels of each target that this processor supports, by the target's name.
template <class T>
std::map<std::string, MathKernels<T>> math_kernels_by_target();

}  // namespace weft::detail::cpu

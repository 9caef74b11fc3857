// Division with a remainder, and the integer ops that iterate.

#include <cmath>
#include <limits>
#include <numeric>

#include "weft/array/cpu/loops/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/division.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

template <class T>
struct Division {
  T quotient;
  T remainder;
};

// Only AVX-512 converts vectors of 64-bit integers. One under 2^51 is the low bits of this sum.
constexpr double kHolder = 0x1.8p52;
HWY_INLINE double to_double(uint64_t small) {
  return hwy::BitCastScalar<double>(small + hwy::BitCastScalar<uint64_t>(kHolder)) - kHolder;
}
HWY_INLINE uint64_t to_integer(double whole) {
  return hwy::BitCastScalar<uint64_t>(whole + kHolder) - hwy::BitCastScalar<uint64_t>(kHolder);
}

// Rounds toward zero. As in NumPy, dividing by zero gives zeros, and the lowest value over -1
// wraps. `kSmall` promises that both operands are under 2^51.
template <bool kSmall, std::integral T>
HWY_INLINE Division<T> divide_truncating(T a, T b) {
  using Unsigned = std::make_unsigned_t<T>;
  const bool negates = std::signed_integral<T> && b == static_cast<T>(-1);
  const T divisor = b == 0 || negates ? T{1} : b;
  T quotient;
  if constexpr (!kSmall) {
    quotient = a / divisor;
  } else if constexpr (sizeof(T) == 8) {
    quotient = static_cast<T>(to_integer(std::trunc(to_double(a) / to_double(divisor))));
  } else {
    // A float that holds the operands never rounds a quotient up to an integer, and vectorises.
    using Float = std::conditional_t<sizeof(T) >= 4, double, float>;
    quotient = static_cast<T>(static_cast<Float>(a) / static_cast<Float>(divisor));
  }
  const auto remainder = static_cast<T>(a - quotient * divisor);
  if (negates) quotient = static_cast<T>(Unsigned{0} - static_cast<Unsigned>(quotient));
  return {b == 0 ? T{0} : quotient, remainder};
}

template <bool kSmall, std::integral T>
HWY_INLINE Division<T> divide_flooring(T a, T b) {
  const auto [quotient, remainder] = divide_truncating<kSmall>(a, b);
  const bool rounded_up = remainder != 0 && (remainder < T{0}) != (b < T{0});
  return {static_cast<T>(quotient - rounded_up), static_cast<T>(remainder + (rounded_up ? b : 0))};
}

// C's fmod, which is exact but takes a step for each bit of the quotient. While the quotient is an
// exact integer, a fused multiply-add gives the same, corrected if the division rounded up.
template <std::floating_point T>
HWY_INLINE T exact_remainder(T a, T b) {
  const T x = std::abs(a);
  const T y = std::abs(b);
  const T quotient = std::trunc(x / y);
  if (!HWY_NATIVE_FMA || !(quotient < 1 / std::numeric_limits<T>::epsilon()) || std::isinf(y)) {
    return std::fmod(a, b);
  }
  const T remainder = std::fma(-quotient, y, x);
  return std::copysign(remainder < 0 ? remainder + y : remainder, a);
}

// Python's divmod.
template <bool, std::floating_point T>
HWY_INLINE Division<T> divide_flooring(T a, T b) {
  const T truncated = exact_remainder(a, b);
  if (b == 0) return {a / b, truncated};
  const bool rounded_up = truncated != 0 && (b < 0) != (truncated < 0);
  const T remainder = truncated == 0 ? std::copysign(T{0}, b) : truncated + (rounded_up ? b : 0);
  const T nearly_whole = (a - truncated) / b - (rounded_up ? 1 : 0);
  if (nearly_whole == 0) return {std::copysign(T{0}, a / b), remainder};
  const T below = std::floor(nearly_whole);
  return {nearly_whole - below > T{0.5} ? below + 1 : below, remainder};
}

template <bool kSmall>
struct FloorDivide {
  template <class T>
  HWY_INLINE static T apply(T a, T b) {
    return divide_flooring<kSmall>(a, b).quotient;
  }
};

template <bool kSmall>
struct Remainder {
  template <class T>
  HWY_INLINE static T apply(T a, T b) {
    return divide_flooring<kSmall>(a, b).remainder;
  }
};

template <bool kSmall>
struct Fmod {
  template <class T>
  HWY_INLINE static T apply(T a, T b) {
    if constexpr (std::integral<T>) {
      return divide_truncating<kSmall>(a, b).remainder;
    } else {
      return exact_remainder(a, b);
    }
  }
};

struct Gcd {
  template <class T>
  HWY_INLINE static T apply(T a, T b) {
    return static_cast<T>(std::gcd(magnitude(a), magnitude(b)));
  }

  template <class T>
  HWY_INLINE static uint64_t magnitude(T x) {
    return x < T{0} ? -static_cast<uint64_t>(x) : static_cast<uint64_t>(x);
  }
};

struct Power {
  template <class T>
  HWY_INLINE static T apply(T base, T exponent) {
    uint64_t result = 1;
    for (uint64_t square = base; exponent != 0; exponent >>= 1, square *= square) {
      if (exponent & 1) result *= square;
    }
    return static_cast<T>(result);
  }
};

template <class Op, class T>
constexpr Loop kLoop = &ElementLoop<Op, T, T, T>::run;

template <std::integral T>
bool fits_double(const Values& values, int64_t count) {
  constexpr uint64_t kLimit = uint64_t{1} << 50;
  const T* elements = static_cast<const T*>(values.data);
  uint64_t bits = 0;
  for (int64_t i = 0, n = values.uniform ? 1 : count; i < n; ++i) {
    bits |= static_cast<uint64_t>(elements[i]) + (std::signed_integral<T> ? kLimit : 0);
  }
  return bits < 2 * kLimit;
}

// No vector instruction divides 64-bit integers, but most are small enough to go through doubles.
template <template <bool> class Op, class T>
void divide(const Values* operands, void* result, int64_t count) {
  if constexpr (std::integral<T> && sizeof(T) == 8) {
    if (!fits_double<T>(operands[0], count) || !fits_double<T>(operands[1], count)) {
      return kLoop<Op<false>, T>(operands, result, count);
    }
  }
  kLoop<Op<true>, T>(operands, result, count);
}

Loop division_loop(ScalarOp op, DType dtype) {
  return with_lane_type(dtype, [&]<class T>() -> Loop {
    if (op == ScalarOp::kFloorDivide) return &divide<FloorDivide, T>;
    if (op == ScalarOp::kRemainder) return &divide<Remainder, T>;
    if (op == ScalarOp::kFmod) return &divide<Fmod, T>;
    if constexpr (std::integral<T>) {
      if (op == ScalarOp::kGcd) return kLoop<Gcd, T>;
      if (op == ScalarOp::kPower) return kLoop<Power, Wrapping<T>>;
    }
    return nullptr;
  });
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(division_loop);

Loop find_division_loop(ScalarOp op, DType dtype) {
  return HWY_DYNAMIC_DISPATCH(division_loop)(op, dtype);
}

}  // namespace weft::detail::cpu
#endif

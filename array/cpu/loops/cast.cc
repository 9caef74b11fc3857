#include "weft/array/cpu/loops/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/cast.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

template <class To>
struct Cast {
  template <class From>
  HWY_INLINE static Lane<To> apply(From value) {
    return convert<To>(value);
  }
};

Loop cast_loop(DType from, DType to) {
  return with_element_type(from, [&]<class From>() {
    return with_element_type(to, [&]<class To>() -> Loop {
      // From an integer, the sign of the target changes no bit.
      if constexpr (std::integral<From> && Integer<To>) {
        return &ElementLoop<Cast<Wrapping<To>>, Wrapping<To>, Lane<From>>::run;
      } else {
        return &ElementLoop<Cast<To>, Lane<To>, Lane<From>>::run;
      }
    });
  });
}

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(cast_loop);

Loop find_cast_loop(DType from, DType to) { return HWY_DYNAMIC_DISPATCH(cast_loop)(from, to); }

}  // namespace weft::detail::cpu
#endif

#include "weft/array/cpu/fft/fft.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/fft/fft.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/fft/butterflies-inl.h"
#include "weft/array/cpu/fft/lines-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {

// Returns how many lines it could take.
template <class D, class T>
int transform_some(const FftPlan<T>& plan, const Transforms<T>& lines, int first, T* scratch) {
  const LineMover<D> mover(plan, lines, first);
  mover.load(scratch);
  Butterflies<D>(plan).run(scratch, plan.length, 0);
  mover.store(scratch);
  return HWY_MAX_LANES_D(D);
}

template <class T>
void transform_all(const FftPlan<T>& plan, const Transforms<T>& lines, T* scratch) {
  using Narrow = hn::Full128<T>;
  for (int first = 0; first < lines.count;) {
    first += lines.count - first <= int{HWY_MAX_LANES_D(Narrow)}
                 ? transform_some<Narrow>(plan, lines, first, scratch)
                 : transform_some<hn::ScalableTag<T>>(plan, lines, first, scratch);
  }
}

}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

template <class T>
void transform(const FftPlan<T>& plan, const Transforms<T>& lines, T* scratch) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(transform_all<T>)(plan, lines, scratch);
}

template void transform(const FftPlan<float>&, const Transforms<float>&, float*);
template void transform(const FftPlan<double>&, const Transforms<double>&, double*);

}  // namespace weft::detail::cpu
#endif

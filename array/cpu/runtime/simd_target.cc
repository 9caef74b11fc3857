#include "weft/array/cpu/runtime/simd_target.h"

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/runtime/simd_target.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"

namespace weft::detail::cpu::HWY_NAMESPACE {

int64_t running_target() { return HWY_TARGET; }

}  // namespace weft::detail::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace weft::detail::cpu {
namespace {

HWY_EXPORT(running_target);

struct NamedTarget {
  std::string_view name;
  int64_t bit;
};

constexpr NamedTarget kTargets[] = {{"sse4", HWY_SSE4}, {"avx2", HWY_AVX2}, {"avx512", HWY_AVX3}};

void cap_dispatch(std::string_view setting) {
  for (const auto& [name, bit] : kTargets) {
    if (name != setting) continue;
    hwy::DisableTargets(bit - 1);  // Better targets have lower bits.
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    return;
  }
  throw std::invalid_argument("WEFT_SIMD must be sse4, avx2 or avx512, not \"" +
                              std::string(setting) + "\"");
}

}  // namespace

void select_simd_target() {
  // Not initialised under a lock, which the child of a fork could inherit.
  static constinit std::atomic<bool> selected = false;
  if (selected) return;
  // Where there is one target, Highway's dispatcher is not linked.
  const char* setting = HWY_ARCH_X86 ? std::getenv("WEFT_SIMD") : nullptr;
  if (setting != nullptr && *setting != '\0') cap_dispatch(setting);
  selected = true;
}

std::string_view simd_target_name() {
  select_simd_target();
  const int64_t running = HWY_DYNAMIC_DISPATCH(running_target)();
  for (const auto& [name, bit] : kTargets) {
    if (bit == running) return name;
  }
  return hwy::TargetName(running);
}

}  // namespace weft::detail::cpu
#endif

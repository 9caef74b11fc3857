#include <bit>

#include "weft/array/cpu/loops/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/threefry.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

// Threefry-2x32 with 20 rounds: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy
// as 1, 2, 3" (2011).
struct Threefry {
  HWY_INLINE static uint64_t apply(uint64_t key, uint64_t counter) {
    constexpr int kRotations[2][4] = {{13, 15, 26, 6}, {17, 29, 16, 24}};
    const auto key_low = static_cast<uint32_t>(key);
    const auto key_high = static_cast<uint32_t>(key >> 32);
    const uint32_t schedule[] = {key_low, key_high, key_low ^ key_high ^ 0x1bd11bda};
    uint32_t low = static_cast<uint32_t>(counter) + key_low;
    uint32_t high = static_cast<uint32_t>(counter >> 32) + key_high;
#pragma GCC unroll 5
    for (uint32_t injection = 1; injection <= 5; ++injection) {
#pragma GCC unroll 4
      for (const int rotation : kRotations[(injection - 1) % 2]) {
        low += high;
        high = std::rotl(high, rotation) ^ low;
      }
      low += schedule[injection % 3];
      high += schedule[(injection + 1) % 3] + injection;
    }
    return uint64_t{high} << 32 | low;
  }
};

Loop threefry_loop() { return &ElementLoop<Threefry, uint64_t, uint64_t, uint64_t>::run; }

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(threefry_loop);

Loop find_threefry_loop() { return HWY_DYNAMIC_DISPATCH(threefry_loop)(); }

}  // namespace weft::detail::cpu
#endif

#include <algorithm>

#include "weft/array/cpu/loops/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/cpu/loops/threefry.cc"
#include "hwy/foreach_target.h"  // IWYU pragma: keep
#include "hwy/highway.h"
#include "weft/array/cpu/loops/elementwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace weft::detail::cpu::HWY_NAMESPACE {
namespace {

using Words = hn::ScalableTag<uint32_t>;
using Pairs = hn::Repartition<uint64_t, Words>;
using Vector = hn::Vec<Words>;

constexpr size_t kLanes = hn::MaxLanes(Words());
constexpr size_t kHalf = kLanes / 2;

// The two words of `kLanes` elements. The rounds would use half of each vector on whole elements.
struct Block {
  HWY_INLINE static Block load(const uint64_t* elements, size_t count) {
    const size_t front = std::min(count, kHalf);
    const Vector a = hn::BitCast(Words(), hn::LoadN(Pairs(), elements, front));
    const Vector b = hn::BitCast(Words(), hn::LoadN(Pairs(), elements + front, count - front));
    return {hn::InterleaveEven(Words(), a, b), hn::InterleaveOdd(Words(), a, b)};
  }

  HWY_INLINE void store(uint64_t* elements, size_t count) const {
    const size_t front = std::min(count, kHalf);
    const Vector a = hn::InterleaveEven(Words(), low, high);
    const Vector b = hn::InterleaveOdd(Words(), low, high);
    hn::StoreN(hn::BitCast(Pairs(), a), Pairs(), elements, front);
    hn::StoreN(hn::BitCast(Pairs(), b), Pairs(), elements + front, count - front);
  }

  // One round for each rotation, and then a key injection.
  template <int... kRotations>
  HWY_INLINE void mix(Vector key_low, Vector key_high, uint32_t injection) {
    ((low = hn::Add(low, high), high = hn::Xor(hn::RotateLeft<kRotations>(high), low)), ...);
    low = hn::Add(low, key_low);
    high = hn::Add(high, hn::Add(key_high, hn::Set(Words(), injection)));
  }

  Vector low;
  Vector high;
};

// Threefry-2x32 with 20 rounds: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy
// as 1, 2, 3" (2011).
HWY_INLINE Block threefry(const Block& key, const Block& counter) {
  const Vector parity = hn::Xor3(key.low, key.high, hn::Set(Words(), 0x1bd11bda));
  Block x = {hn::Add(counter.low, key.low), hn::Add(counter.high, key.high)};
  x.mix<13, 15, 26, 6>(key.high, parity, 1);
  x.mix<17, 29, 16, 24>(parity, key.low, 2);
  x.mix<13, 15, 26, 6>(key.low, key.high, 3);
  x.mix<17, 29, 16, 24>(key.high, parity, 4);
  x.mix<13, 15, 26, 6>(parity, key.low, 5);
  return x;
}

using Input = Cursor<uint64_t, kLanes>;

HWY_INLINE void step(Input& keys, Input& counters, uint64_t* result, size_t count) {
  threefry(Block::load(keys.advance(), count), Block::load(counters.advance(), count))
      .store(result, count);
}

HWY_INLINE void walk(Input keys, Input counters, uint64_t* result, size_t count) {
  for (; count >= kLanes; count -= kLanes, result += kLanes) step(keys, counters, result, kLanes);
  if (count > 0) step(keys, counters, result, count);
}

void run(const Values* operands, void* result, int64_t count) {
  walk(Input(operands[0]), Input(operands[1]), static_cast<uint64_t*>(result), count);
}

Loop threefry_loop() { return &run; }

}  // namespace
}  // namespace weft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::detail::cpu {

HWY_EXPORT(threefry_loop);

Loop find_threefry_loop() { return HWY_DYNAMIC_DISPATCH(threefry_loop)(); }

}  // namespace weft::detail::cpu
#endif

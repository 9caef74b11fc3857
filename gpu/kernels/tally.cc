// Atomics on one place take turns, which would make a histogram slow. So each group has a cache of
// sums in shared memory, which it adds to the array at the end. A slot belongs to the first place
// that asks for it, and the updates of any other go straight to the array.

#include "weft/gpu/kernels/tally.h"

#include <algorithm>

#include "weft/gpu/kernels/chunks.h"
#include "weft/gpu/kernels/picks.h"

namespace weft::detail::gpu {
namespace {

constexpr int kSlots = 1024;
constexpr uint32_t kFree = ~0U;
constexpr int64_t kEnoughGroups = 2048;
constexpr int64_t kMostUpdates = 64;  // For one thread.

// Adds an integer of one or two words. Whoever makes the low word wrap carries the one.
void add_words(MemoryId memory, Value index, const Values& words) {
  const Value old = atomic(Op::kAtomicAdd, memory, index, words[0]);
  if (words.size() == 1) return;
  const Value high = words[1] + convert(old + words[0] < old, Type::kU32);
  when(high != 0, [&] { atomic(Op::kAtomicAdd, memory, index + 1, high); });
}

}  // namespace

void tally(int axis, CommandList& list, const Pass& pass) {
  Dispatch dispatch(list, "tally");
  const auto& [dtype, layout] = pass.arguments[0];
  const Picks picks(dispatch, pass, pass.output().layout, axis);
  const Elements updates = dispatch.input(pass.reads[0], dtype, layout.offset);
  const Walk walk(dispatch, layout.shape, {layout});
  const Elements out = dispatch.output(pass.writes[0], dtype, pass.output().layout.offset);
  const int threads = dispatch.threads();
  const int64_t share = dispatch.groups_for(picks.size()) / kEnoughGroups;
  const Chunking chunking(1, picks.size(), threads * std::clamp<int64_t>(share, 1, kMostUpdates));
  const Chunks chunks(dispatch, chunking);
  const int width = words_in(dtype);

  dispatch.run(chunking.count(), [&] {
    const MemoryId owners = shared_memory(kSlots);
    const MemoryId sums = shared_memory(kSlots * width);
    const auto add_to_array = [&](Value place, const Values& words) {
      add_words(out.memory(), out.field(place).index, words);
    };
    for_range(thread(), kSlots, threads, [&](Value slot) {
      store(owners, slot, kFree);
      store_words(sums, slot * width, Values(width, 0));
    });
    barrier();

    const Chunk chunk = chunks[group()];
    for_range(chunk.first + thread(), chunk.first + chunk.count, threads, [&](Value index) {
      const Value place = picks[index];
      const Values words = words_of(updates.load(walk[index][0]));
      // Folding the high bits in spreads out places that are a power of two apart.
      const Value slot = (place ^ place / kSlots) % kSlots;
      const Value owner = atomic_swap_if_equal(owners, slot, kFree, place);
      when(
          owner == kFree || owner == place, [&] { add_words(sums, slot * width, words); },
          [&] { add_to_array(place, words); });
    });
    barrier();

    for_range(thread(), kSlots, threads, [&](Value slot) {
      const Value place = load(owners, slot);
      when(place != kFree, [&] { add_to_array(place, load_words(sums, slot * width, width)); });
    });
  });
}

}  // namespace weft::detail::gpu

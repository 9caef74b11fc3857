#include "weft/gpu/runtime/routine_cache.h"

namespace weft::detail::gpu {
namespace {

constexpr size_t kMostEntries = 8;

}  // namespace

void RoutineCache::run(std::span<const Binding> buffers, int64_t variant, Maker make) const {
  const Signature signature = signature_of(buffers);
  std::shared_ptr<const Routine> routine = find(signature, variant);
  if (!routine) {
    routine = make(signature);
    const std::lock_guard lock(mutex_);
    if (entries_.size() == kMostEntries) entries_.erase(entries_.begin());
    entries_.push_back({signature, variant, routine});
  }
  routine->run(buffers);
}

std::shared_ptr<const Routine> RoutineCache::find(const Signature& signature,
                                                  int64_t variant) const {
  const std::lock_guard lock(mutex_);
  for (const Entry& entry : entries_) {
    if (entry.variant == variant && entry.signature == signature) return entry.routine;
  }
  return nullptr;
}

}  // namespace weft::detail::gpu
